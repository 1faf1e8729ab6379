package backend

import (
	"encoding/base64"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// ValueIn returns a key of the Secret that a look-up found, or "".
// It reports no fault, because a fault would quote the value.
func ValueIn(secret xr.Answer, key string) string {
	value, err := base64.StdEncoding.DecodeString(pbstruct.Text(secret.First(), "data", key))
	if err != nil {
		return ""
	}
	return string(value)
}

// PasswordIn is ValueIn for the key password.
func PasswordIn(secret xr.Answer) string { return ValueIn(secret, "password") }

// PasswordProblem says why no client could log in with a password, or returns "".
func PasswordProblem(password string) string {
	switch {
	case password == "":
		return "is empty"
	case strings.ContainsAny(password, "\r\n"):
		return "has a line break, such as echo adds"
	case strings.ContainsFunc(password, unicode.IsControl):
		return "has a control character"
	case !utf8.ValidString(password):
		return "is not UTF-8"
	default:
		return ""
	}
}

// RefusePassword adds the fault for a password's problem, if it has one.
func RefusePassword(secret, problem string, faults *fault.List) {
	if problem != "" {
		faults.Addf("the Secret "+secret, "its password %s: write another one, in stringData.password", problem)
	}
}
