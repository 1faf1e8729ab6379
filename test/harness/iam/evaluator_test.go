package iam

import (
	"slices"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// A refusal proves nothing if the evaluator has not understood the request.
func TestEvaluator(t *testing.T) {
	e := project.Must(Start())
	defer e.Close()
	if !slices.Contains(e.BucketActions, "s3:PutBucketPolicy") || !slices.Contains(e.ObjectActions, "s3:DeleteObjectVersion") {
		t.Errorf("S3's actions are incomplete: %q and %q", e.BucketActions, e.ObjectActions)
	}

	const object = "arn:aws:s3:::b/a"
	public := func(effect string) string {
		return `{"Version": "2012-10-17", "Statement": [{"Effect": "` + effect + `", "Principal": "*", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::b/*"}]}`
	}
	for _, tc := range []struct {
		reason   string
		caller   Caller
		action   string
		resource Resource
		want     Decision
		wantErr  string
	}{
		{"a statement allows", Caller{}, "s3:GetObject", Resource{ARN: object, Policy: public("Allow")}, Allowed, ""},
		{"a statement denies", Caller{}, "s3:GetObject", Resource{ARN: object, Policy: public("Deny")}, Denied, ""},
		{"no statement applies", Caller{}, "s3:PutObject", Resource{ARN: object, Policy: public("Allow")}, NotGranted, ""},
		{"the access block stops a public policy", Caller{}, "s3:GetObject", Resource{ARN: object, Policy: public("Allow"), BlockPublicAccess: true}, Denied, ""},
		{"an invalid policy is an error", Caller{}, "s3:GetObject", Resource{ARN: object, Policy: public("Maybe")}, "", "policy.errors"},
		{"an unknown action is an error", Caller{}, "s3:GetObjects", Resource{ARN: object}, "", "invalid.action"},
		{"the wrong kind of resource is an error", Caller{}, "s3:GetObject", Resource{ARN: "arn:aws:s3:::b"}, "", "no.resource.types"},
		{"a pattern is an error", Caller{}, "s3:GetObject", Resource{ARN: object + "*"}, "", "as a pattern"},
		{"an ignored key is an error", Caller{}.With("s3:prefix", "a"), "s3:GetObject", Resource{ARN: object}, "", "ignores s3:prefix"},
	} {
		tc.resource.Account = "111122223333"
		got, err := e.Judge(Request{tc.caller, tc.action, tc.resource})
		isWrong := err == nil && got[0] != tc.want
		if isWrong || !project.IsRefusal(err, tc.wantErr) {
			t.Errorf("%s: got %v, %v, want %q, %q", tc.reason, got, err, tc.want, tc.wantErr)
		}
	}
}
