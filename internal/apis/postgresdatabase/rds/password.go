package rds

import (
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The provider cannot read an instance's password. When it first reads an instance, it assumes the one in
// the Secret, and from then on it sends each change. So an import starts with a password that nobody
// uses, under another key. Going back to the usual key then sets the instance's password.
const (
	keyPassword          = "password"
	keyPasswordForImport = "before-import"
)

const alreadyExists = "DBInstanceAlreadyExists"

// passwordKey returns the key of the password Secret that an Instance is to use. The object may be nil.
func (s *site) passwordKey(o *xr.Object) string {
	if o == nil || wasRead(o) {
		return keyPassword
	}
	// Such an object was restored without its Secrets, or was given the name of an instance by hand.
	isUnknown := externalName(o) != "" && s.connection.Known && backend.PasswordIn(s.connection) == ""
	if isUnknown || usesKey(o, keyPasswordForImport) || containsAny(o.Failure(), []string{alreadyExists}) {
		return keyPasswordForImport
	}
	return keyPassword
}

func usesKey(o *xr.Object, key string) bool { return sent[instance](o).PasswordSecretRef.Key == key }

// generatesPassword reports whether the provider may fill the password Secret. It tries that before it
// deletes an instance, too. In a namespace that is being deleted it would fail for ever.
func (s *site) generatesPassword(key string) bool {
	isMissing := pbstruct.Text(s.passwords.First(), "data", key) == ""
	return s.order.Spec.Retains() || isMissing && !s.namespaceIsEnding
}

// password returns the password that an instance has, or "" while a new one is on its way.
// The connection Secret has the last one that the provider gave to RDS.
func (s *site) password(o *xr.Object) string {
	if password := backend.PasswordIn(s.passwords); usesKey(o, keyPassword) && password == backend.PasswordIn(s.connection) {
		return password
	}
	return ""
}
