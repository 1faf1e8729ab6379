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
		run(t, cases{
			name + "ChangesNothing": {
				Reason: "An edit that is no protection waits, and a fault withdraws nothing.",
				Args:   []step{running, f.step, spec(`{tags: {a: b}, ` + someCORS + `, access: [` + app + `, ` + reader + `, ` + writer + `]}`)},
				Want: want{
					Held: true, Ready: true, Reason: f.reason,
					Fields: byKey{"cors": absent, "order": `status: {onDelete: Purge, provisionedGeneration: null}`},
				},
			},
			name + "LetsProtectionThrough": {
				Reason: "Protection reaches both buckets, purging and a grant end, and the status follows.",
				Args:   []step{running, f.step, settle, spec(`{forceDestroy: null, deletionProtection: true, access: [` + app + `]}`), pass(time.Second)},
				Want: want{Held: true, Ready: true, Reason: f.reason, Also: grants("pods"), Fields: byKey{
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
	run(t, cases{
		"AnotherTenant": {
			Reason: "A fault in another tenant is not this order's concern.",
			Args:   []step{settle, platform(`tenants: [{namespaces: [team-b], trustedAccounts: [444455556666]}]`)},
			Want:   want{Reason: "Available"},
		},
		"PurgingEnds": {
			Reason: "An order can stop purging without asking for retention.",
			Args:   []step{platform(mayPurge), spec(`forceDestroy: true`), settle, broken, spec(`forceDestroy: null`), settle},
			Want:   want{Held: true, Ready: true, Reason: "InvalidSettings", Fields: byKey{"order": `status: {onDelete: Delete}`}},
		},
		"RefusedImportCanGo": {
			Reason: "An order that manages nothing may never leave its hold, so it can lift its protection.",
			Args:   []step{legacy("objectbucket: team-b/x"), spec(`deletionProtection: true`), settle, spec(`deletionProtection: null`), settle},
			Want:   want{Held: true, Reason: "InvalidOrder", Keys: []string{"bucket"}, Fields: byKey{"order": `status: {onDelete: Retain, arn: null}`}},
		},
		"BucketAppears": {
			Reason: "The status shows a bucket that the provider made during the hold.",
			Args:   []step{platform(installed), reconcile, broken, settle},
			Want:   want{Held: true, Reason: "InvalidSettings", Fields: byKey{"order": `status: {bucketName: ` + bucketName + `, onDelete: Delete}`}},
		},
		"BucketVanishes": {
			Reason: "The status does not claim controls for a bucket that may be gone.",
			Args:   []step{platform(installed), settle, broken, loseBucket},
			Want:   want{Held: true, Reason: "InvalidSettings", Fields: byKey{"order": `status: {bucketName: ` + bucketName + `, securityControls: null}`}},
		},
		"UnreadableGrants": {
			Reason: "Grants that cannot be read are not taken for none.",
			Args:   []step{granted, spec(`access: reader`)},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Also: grants("reader", "writer")},
		},
		"TypoInALevel": {
			Reason: "A grantee with a typo in its level keeps its access, and one that is no longer listed does not.",
			Args:   []step{granted, spec(`access: [` + strings.Replace(reader, "Read", "read", 1) + `]`)},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Also: grants("reader")},
		},
		"PolicyObjectGone": {
			Reason: "A grant also ends if the BucketPolicy has to be composed again for it.",
			Args:   []step{granted, broken, func(c *simulator.Cluster) { c.Delete("policy") }, spec(`access: [` + writer + `]`)},
			Want:   want{Held: true, Ready: true, Reason: "InvalidSettings", Also: grants("writer")},
		},
		"TemplatesPolicy": {
			Reason: "A policy that the function did not write is left alone.",
			Args: []step{fromTemplate, broken, adopt("policy", `{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketPolicy, metadata: {name: p},
  spec: {forProvider: {policy: '{"Statement":[{"Sid":"Partner","Effect":"Allow","Principal":"*","Action":"s3:GetObject","Resource":"x"}]}'}}}`)},
			Want: want{Held: true, Reason: "InvalidSettings"},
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
