package minio

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
)

// A key's ID is a secret too, because some MinIO servers accept a write that has only the ID.
// It has a random part, and then a checksum that ties it to its user's name.
const randomLength, idLength = 12, 20

func hash(text string) string {
	sum := sha256.Sum256([]byte("provider-objectbucket-minio/" + text))
	return base32.StdEncoding.EncodeToString(sum[:])
}

func keyID(name, random string) string { return (random + hash(name+"/"+random))[:idLength] }

// NewKeyID returns an ID for the user of a name.
func NewKeyID(name string) string { return keyID(name, rand.Text()[:randomLength]) }

// ComputableKeyID returns the ID that release 2 gave the user of a name.
func ComputableKeyID(name string) string { return hash(name)[:idLength] }

// IsKeyIDOf reports whether an ID was made for the user of a name. So an ID that a team
// writes into its Secret never leads to another user.
func IsKeyIDOf(name, id string) bool {
	hasChecksum := len(id) == idLength && id == keyID(name, id[:randomLength])
	return hasChecksum || id == ComputableKeyID(name)
}

// NewSecretKey returns 40 random characters, the most that MinIO documents.
func NewSecretKey() string {
	return base64.RawURLEncoding.EncodeToString(randomBytes(30))
}

// MinIO knows a user only by its ID. The user's policy has a fixed name, so the ID is noted
// there. A rebuilt cluster then finds the user, and no other team can read it.

// KeyIDIn returns the ID that a policy notes, or "".
func KeyIDIn(document string) string {
	var policy struct{ ID string }
	_ = json.Unmarshal([]byte(document), &policy) // A missing policy notes none.
	return policy.ID
}

// WithKeyID returns a policy that notes an ID.
func WithKeyID(document, id string) (string, error) {
	var given map[string]json.RawMessage
	if err := json.Unmarshal([]byte(document), &given); err != nil {
		return "", fmt.Errorf("it is not a JSON object: %w", err)
	}
	noted := map[string]any{"ID": id}
	for field, value := range given {
		if !strings.EqualFold(field, "ID") {
			noted[field] = value
		}
	}
	text, err := json.Marshal(noted)
	return string(text), err
}
