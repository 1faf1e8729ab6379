package objectbucket_test

import (
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

const (
	mayPurge   = prepared + "allow: {forceDestroy: true}\n"
	replicated = `replication: {region: eu-west-1}`
	safe       = `spec: {managementPolicies: [Create, Observe, Update, LateInitialize], forProvider: {forceDestroy: false}}`
)

// Each of these puts an order with a service account's grant and a replica on hold.
var faults = map[string]struct {
	step   step
	reason string
}{
	"BadOrder":        {spec(`lifecycle: [{}]`), "InvalidOrder"},
	"UnreadableOrder": {spec(`costCenter: 4711`), "InvalidOrder"},
	"MissingSetting":  {platform(`podIdentity: null`), "InvalidOrder"},
	"MissingKey":      {platform(`kmsKeys: {eu-central-1: "` + keyEUC1 + `"}`), "InvalidOrder"},
	"LeftoverKey":     {adopt("key", `{apiVersion: kms.aws.m.upbound.io/v1beta1, kind: Key, metadata: {name: x}, spec: {forProvider: {}}}`), "InvalidOrder"},
	"OtherBucket":     {spec(`existingBucket: other`), "InvalidOrder"},
	"BadSettings":     {platform(`typo: 1`), "InvalidSettings"},
	"BadTenant":       {platform(`tenants: [{namespaces: [team-a], trustedAccounts: [444455556666]}]`), "InvalidSettings"},
	"BadInput":        {input(`namePrefix: Acme`), "InvalidSettings"},
	"NoSettings":      {(*simulator.Cluster).DeleteSettings, "InvalidSettings"},
}

func TestEveryFaultIsOneHold(t *testing.T) {
	const app = `{serviceAccount: app, level: Read}`
	running := steps(platform(mayPurge), spec(`{forceDestroy: true, `+replicated+`, access: [`+app+`, `+reader+`]}`), settle)
	for name, f := range faults {
		run(t, map[string]scenario{
			name + "ChangesNothing": {
				reason: "An edit that is no protection waits, and a fault withdraws nothing.",
				args:   []step{running, f.step, spec(`{tags: {a: b}, ` + someCORS + `, access: [` + app + `, ` + reader + `, ` + writer + `]}`)},
				want:   want{held: true, ready: true, reason: f.reason, has: map[string]string{"cors": absent, "order": `status: {onDelete: Purge, provisionedGeneration: null}`}},
			},
			name + "LetsProtectionThrough": {
				reason: "Protection reaches both buckets, purging and a grant end, and the status follows.",
				args:   []step{running, f.step, settle, spec(`{forceDestroy: null, deletionProtection: true, access: [` + app + `]}`), pass(time.Second)},
				want: want{held: true, ready: true, reason: f.reason, grants: []string{"pods"}, has: map[string]string{
					"bucket": safe, "replica-eu-west-1": safe, "usage": `spec: {of: {resourceRef: {name: reports}}}`,
					"order": `status: {onDelete: Retain, bucketName: ` + bucketName + `}`,
				}},
			},
		})
	}
}

func TestHold(t *testing.T) {
	broken := platform(`typo: 1`)
	granted := steps(platform(prepared), spec(`access: [`+reader+`, `+writer+`]`), settle)
	run(t, map[string]scenario{
		"AnotherTenant": {
			reason: "A fault in another tenant is not this order's concern.",
			args:   []step{settle, platform(`tenants: [{namespaces: [team-b], trustedAccounts: [444455556666]}]`)},
			want:   want{ready: true, reason: "Available"},
		},
		"PurgingEnds": {
			reason: "An order can stop purging without asking for retention.",
			args:   []step{platform(mayPurge), spec(`forceDestroy: true`), settle, broken, spec(`forceDestroy: null`), settle},
			want:   want{held: true, reason: "InvalidSettings", has: map[string]string{"order": `status: {onDelete: Delete}`}},
		},
		"ProtectionStays": {
			reason: "Nothing gets less safe on hold.",
			args:   []step{spec(`deletionProtection: true`), settle, broken, spec(`deletionProtection: null`), settle},
			want:   want{held: true, reason: "InvalidSettings", keys: settledKeys("usage"), has: map[string]string{"bucket": retained}},
		},
		"RefusedImportCanGo": {
			reason: "An order that manages nothing may never leave its hold, so it can lift its protection.",
			args:   []step{legacy("objectbucket: team-b/x"), spec(`deletionProtection: true`), settle, spec(`deletionProtection: null`), settle},
			want:   want{held: true, reason: "InvalidOrder", keys: []string{"bucket"}, has: map[string]string{"order": `status: {onDelete: Retain, arn: null}`}},
		},
		"BucketAppears": {
			reason: "The status shows a bucket that the provider made during the hold.",
			args:   []step{platform(installed), reconcile, broken, settle},
			want:   want{held: true, reason: "InvalidSettings", has: map[string]string{"order": `status: {bucketName: ` + bucketName + `, onDelete: Delete}`}},
		},
		"BucketVanishes": {
			reason: "The status does not claim controls for a bucket that may be gone.",
			args:   []step{platform(installed), settle, broken, loseBucket},
			want:   want{held: true, reason: "InvalidSettings", has: map[string]string{"order": `status: {bucketName: ` + bucketName + `, securityControls: null}`}},
		},
		"ReferencesLost": {
			reason: "An order finds its Bucket without settings too.",
			args:   []step{settle, loseRefs, (*simulator.Cluster).Restart, broken, spec(`retainOnDelete: true`)},
			want:   want{held: true, reason: "InvalidSettings", has: map[string]string{"bucket": retained}},
		},
		"UnreadableGrants": {
			reason: "Grants that cannot be read are not taken for none.",
			args:   []step{granted, spec(`access: reader`)},
			want:   want{held: true, reason: "InvalidOrder", grants: []string{"reader", "writer"}},
		},
		"TypoInALevel": {
			reason: "A grantee with a typo in its level keeps its access, and one that is no longer listed does not.",
			args:   []step{granted, spec(`access: [` + strings.Replace(reader, "Read", "read", 1) + `]`)},
			want:   want{held: true, reason: "InvalidOrder", grants: []string{"reader"}},
		},
		"PolicyObjectGone": {
			reason: "A grant also ends if the BucketPolicy has to be composed again for it.",
			args:   []step{granted, broken, func(c *simulator.Cluster) { c.Delete("policy") }, spec(`access: [` + writer + `]`)},
			want:   want{held: true, reason: "InvalidSettings", grants: []string{"writer"}},
		},
		"TemplatesPolicy": {
			reason: "A policy that the function did not write is left alone.",
			args: []step{fromTemplate, broken, adopt("policy", `{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketPolicy, metadata: {name: p},
  spec: {forProvider: {policy: '{"Statement":[{"Sid":"Partner","Effect":"Allow","Principal":"*","Action":"s3:GetObject","Resource":"x"}]}'}}}`)},
			want: want{held: true, reason: "InvalidSettings"},
		},
		"RetentionEnds": {
			reason: "The status stops saying Retain in the same run that makes the Bucket deletable.",
			args:   []step{spec(`retainOnDelete: true`), settle, spec(`retainOnDelete: false`)},
			want:   want{ready: true, reason: "Available", has: map[string]string{"order": `status: {onDelete: Delete}`}},
		},
	})
}

func TestAChangedGrantOnHoldOnlyNarrows(t *testing.T) {
	for _, tc := range []struct{ was, now, has, lacks string }{
		{`level: ReadWrite`, `level: Read`, "s3:GetObject", "s3:PutObject"},
		{`level: Read`, `level: ReadWrite`, "s3:GetObject", "s3:PutObject"},
		{`level: Read`, `level: Write`, "DenyPlainHTTP", "Allow"},
		{`level: Read`, `level: Read, prefix: a/`, bucketName + `/a/*`, `"Resource":"arn:aws:s3:::` + bucketName + `/*"`},
		{`level: Read, prefix: a/`, `level: Read`, `"s3:prefix":"a/*"`, `"Resource":"arn:aws:s3:::` + bucketName + `/*"`},
		{`level: Read, prefix: a/`, `level: Read, prefix: b/`, "DenyPlainHTTP", "Allow"},
	} {
		c := subject.NewCluster()
		grant := func(rest string) step { return spec(`access: [{serviceAccount: app, ` + rest + `}]`) }
		steps(platform(prepared), grant(tc.was), settle, (*simulator.Cluster).DeleteSettings, grant(tc.now), settle)(c)
		got := pbstruct.Text(c.S3.Get(bucketName).Settings[simulator.KindPolicy], "policy")
		if !strings.Contains(got, tc.has) || strings.Contains(got, tc.lacks) {
			t.Errorf("from {%s} to {%s}: want %s and not %s in S3, got %s", tc.was, tc.now, tc.has, tc.lacks, got)
		}
	}
}
