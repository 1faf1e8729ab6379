package minio

import (
	"strings"
	"testing"
)

func TestSamePolicy(t *testing.T) {
	const policy = `{"Statement": [
		{"Effect": "Allow", "Action": ["s3:GetObject", "s3:ListBucket"], "Resource": "arn:aws:s3:::b/in/*", "Condition": {"StringLike": {"s3:prefix": "in/*"}}},
		{"Effect": "Deny", "Action": "admin:*"}]}`
	cases := map[string]struct {
		from, to string
		want     bool
	}{
		"Reordered":      {`"s3:GetObject", "s3:ListBucket"`, `"s3:ListBucket", "s3:GetObject"`, true},
		"ListOfOne":      {`"in/*"`, `["in/*"]`, true},
		"Named":          {`{"Effect": "Deny"`, `{"Sid": "Name", "Effect": "Deny"`, true},
		"Repeated":       {`"admin:*"}`, `"admin:*"}, {"Effect": "Deny", "Action": ["admin:*"]}`, true},
		"Effect":         {`Deny`, `Allow`, false},
		"Action":         {`s3:GetObject`, `s3:*`, false},
		"NotAction":      {`"Action": "admin`, `"NotAction": "admin`, false},
		"Resource":       {`b/in/*`, `b/*`, false},
		"NotResource":    {`"Resource"`, `"NotResource"`, false},
		"Operator":       {`StringLike`, `StringNotLike`, false},
		"ConditionKey":   {`s3:prefix`, `s3:delimiter`, false},
		"Condition":      {`"in/*"`, `"*"`, false},
		"MoreStatements": {`"admin:*"}`, `"admin:*"}, {"Effect": "Allow", "Action": "s3:*"}`, false},
		"NotJSON":        {`{"Statement"`, `"Statement"`, false},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			other := strings.Replace(policy, tc.from, tc.to, 1)
			if got := SamePolicy(policy, other); other == policy || got != tc.want {
				t.Errorf("want %t, got %t for %s", tc.want, got, other)
			}
		})
	}
}
