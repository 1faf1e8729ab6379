package rds

import (
	"cmp"
	"regexp"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The provider cannot read an instance's password. When it first reads an instance, it assumes the one in
// the Secret, and from then on it sends each change. So an instance whose password is not known first gets one
// that nobody uses, under another key. Going back to the usual key then sets the instance's password.
const (
	keyPassword        = "password"
	keyInterimPassword = "before-import"
)

// annotationUnknownPassword is on an Instance from when another instance takes the first one's place,
// until that has the interim password. A snapshot has the password of its time.
const annotationUnknownPassword = xr.Domain + "unknown-password"

const (
	alreadyExists  = "DBInstanceAlreadyExists"
	wasInterrupted = "cannot determine creation result"
)

// passwordKey returns the key of the password Secret that an Instance is to use. The object may be nil.
func (s *state) passwordKey(o *xr.Object) string {
	var isUnknown bool
	switch {
	case o == nil:
	case wasRead(o):
		// An instance that nobody has accepted may be someone else's.
		isUnknown = s.hasUnknownPassword(o) && !isReplaced(o)
	default:
		// Such an object was restored without its Secrets, or was given the name of an instance by hand.
		lacksSecret := externalName(o) != "" && s.connection.Known && backend.PasswordIn(s.connection) == ""
		isUnknown = lacksSecret || usesKey(o, keyInterimPassword) || xr.ContainsAny(o.Failure(), alreadyExists)
	}
	if isUnknown {
		return keyInterimPassword
	}
	return keyPassword
}

func (s *state) hasUnknownPassword(o *xr.Object) bool {
	if !wasRead(o) {
		return false
	}
	isMarked := o.Metadata.Annotations[annotationUnknownPassword] != ""
	awaitsInterim := isMarked && s.passwordSent(o, keyInterimPassword) == ""
	return isReplaced(o) || awaitsInterim
}

// awaitsImport reports whether AWS may have an instance that its object has not found.
func awaitsImport(o *xr.Object) bool {
	if o == nil || wasRead(o) {
		return false
	}
	return usesKey(o, keyInterimPassword) || xr.ContainsAny(o.Failure(), alreadyExists, wasInterrupted)
}

func usesKey(o *xr.Object, key string) bool { return sent[instance](o).PasswordSecretRef.Key == key }

// generatesPassword reports whether the provider may fill the password Secret. It tries that before it
// deletes an instance, too. In a namespace that is being deleted it would fail for ever.
func (s *state) generatesPassword(key string) bool {
	return s.order.Spec.Retains() || backend.ValueIn(s.passwords, key) == ""
}

// passwordSent returns the password under a key, or "" until the provider has given it to RDS.
// The connection Secret has the last one that it has given.
func (s *state) passwordSent(o *xr.Object, key string) string {
	if password := backend.ValueIn(s.passwords, key); usesKey(o, key) && password == backend.PasswordIn(s.connection) {
		return password
	}
	return ""
}

// RDS allows printable ASCII, but for these four characters.
var passwordPattern = regexp.MustCompile(`^[^\x00- /"@\x7f-\x{10ffff}]{8,128}$`)

// passwordProblem says why RDS would refuse the password. The provider fills in an empty one.
func (s *state) passwordProblem() string {
	password := backend.PasswordIn(s.passwords)
	if password == "" || passwordPattern.MatchString(password) {
		return ""
	}
	return cmp.Or(backend.PasswordProblem(password), `must have 8 to 128 ASCII characters, and no space, /, " or @`)
}
