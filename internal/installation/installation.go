// Package installation has the hash in the names of buckets and databases. Retained ones
// are found again by those names, so no result of this package may ever change.
package installation

import (
	"crypto/sha256"
	"encoding/base32"
	"regexp"
	"strings"
)

// HashLength gives 70 bits: too many for a team to search for an order name that collides with another team's.
const HashLength = 14

// Alphabet is valid in every name.
var Alphabet = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567")

// Hash returns a hash of some texts.
func Hash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Alphabet.EncodeToString(sum[:10])[:HashLength]
}

// Scope returns what keeps the names of one control plane apart from another's.
// Without an installation, that is the order's UID.
func Scope(installation, uid string) string {
	if installation != "" {
		return "installation:" + installation
	}
	return "uid:" + uid
}

// Tag returns the value of the tag that an installation's resources have.
func Tag(installation string) string { return Hash("mark", installation) }

var pattern = regexp.MustCompile(`^[!-~]+$`)

// IsValid checks the setting installation.
func IsValid(installation string) bool { return pattern.MatchString(installation) }

// Fix tells how to write that setting.
const Fix = "write an ID without spaces, such as prod-eu-k7m2q, or remove the field"
