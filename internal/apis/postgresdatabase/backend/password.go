package backend

import (
	"encoding/base64"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// PasswordIn returns the key password of the Secret that a look-up found, or "".
// It reports no fault, because a fault would quote the value.
func PasswordIn(secret xr.Answer) string {
	password, err := base64.StdEncoding.DecodeString(pbstruct.Text(secret.First(), "data", "password"))
	if err != nil {
		return ""
	}
	return string(password)
}
