package minio

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"slices"

	"github.com/secure-io/sio-go"
	"golang.org/x/crypto/argon2"
)

// A sealer encrypts the body of add-user, as MinIO requires. The key takes 64 MiB
// to derive, so a client derives it once. Each body has its own random nonce.
type sealer struct {
	salt []byte
	key  []byte
}

func newSealer(secretKey string) sealer {
	const passes, memoryKiB, lanes, keyBytes = 1, 64 << 10, 4, 32
	salt := randomBytes(32)
	return sealer{salt: salt, key: argon2.IDKey([]byte(secretKey), salt, passes, memoryKiB, lanes, keyBytes)}
}

func (s sealer) seal(plain []byte) ([]byte, error) {
	const argon2idWithAESGCM = 0
	stream, err := sio.AES_256_GCM.Stream(s.key)
	if err != nil {
		return nil, fmt.Errorf("cannot encrypt the request: %w", err)
	}
	nonce := randomBytes(stream.NonceSize())
	sealed := bytes.NewBuffer(slices.Concat(s.salt, []byte{argon2idWithAESGCM}, nonce))
	if _, err := sealed.ReadFrom(stream.EncryptReader(bytes.NewReader(plain), nonce, nil)); err != nil {
		return nil, fmt.Errorf("cannot encrypt the request: %w", err)
	}
	return sealed.Bytes(), nil
}

func randomBytes(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.Read(b) // It never returns an error.
	return b
}
