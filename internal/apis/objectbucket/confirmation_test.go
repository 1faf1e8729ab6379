package objectbucket_test

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// Each case changes one thing that the provider reports of a settled order. The
// order must then wait for exactly that resource.
func TestWhatConfirmsAResource(t *testing.T) {
	everything := steps(
		platform(prepared+`accessLogBuckets: {eu-central-1: logs}`),
		spec(`{events: true, objectLock: {mode: Governance, days: 1}, replication: {region: eu-west-1}, `+someCORS+`}`), access(reader), settle)
	all := cases{}
	for name, tc := range map[string]struct {
		key    string
		change func(atProvider string) string
	}{
		"LeftOverLifecycleRule": {"lifecycle", replace(`"rule":[`, `"rule":[{"id":"old","status":"Enabled"},`)},
		"DisabledLifecycleRule": {"lifecycle", replace(`"Enabled"`, `"Disabled"`)},
		"LeftOverCORSRule":      {"cors", replace(`"corsRule":[`, `"corsRule":[{"id":"old"},`)},
		"LeftOverStatement":     {"policy", replace(`\"Statement\":[`, `\"Statement\":[{\"Sid\":\"Old\"},`)},
		"SSECIsNotBlocked":      {"encryption", replace(`"SSE-C"`, `"NONE"`)},
		"OtherAlgorithm":        {"encryption", replace(`"AES256"`, `"aws:kms"`)},
		"OtherBucketKey":        {"encryption", replace(`"bucketKeyEnabled":false`, `"bucketKeyEnabled":true`)},
		"OtherReplicationRole":  {"replication", replace(`role/replication`, `role/other`)},
		"DisabledReplication":   {"replication", replace(`"Enabled"`, `"Disabled"`)},
		"OtherLogBucket":        {"logging", replace(`"logs"`, `"other"`)},
		"OtherLogPrefix":        {"logging", replace(`s3-access/`, `other/`)},
		"OtherLockDays":         {"object-lock", replace(`"days":1`, `"days":2`)},
		"NoEvents":              {"notification", replace(`true`, `false`)},
		"ACLsAreOn":             {"ownership-controls", replace(`BucketOwnerEnforced`, `ObjectWriter`)},
	} {
		all[name] = testCase{
			Reason: "What AWS has is not what the order asks for.",
			Args: []step{everything, func(c *simulator.Cluster) {
				reported, err := json.Marshal(pbstruct.At(c.Composed(tc.key), "status", "atProvider").AsInterface())
				if err != nil {
					panic(err)
				}
				patch(tc.key, `status: {atProvider: `+tc.change(string(reported))+`}`)(c)
			}},
			Want: want{Reason: "Configuring", Says: []string{"Waiting for " + tc.key + "."}},
		}
	}
	run(t, all)
}

func replace(old, with string) func(string) string {
	return func(text string) string { return strings.Replace(text, old, with, 1) }
}

func TestWhatWaits(t *testing.T) {
	west := replicaKeys("eu-west-1")
	replicate, lock := spec(`replication: {region: eu-west-1}`), spec(`objectLock: {mode: Governance, days: 1}`)
	configured := steps(reconcile, provide("bucket"), reconcile, provide(hardenedKeys...))
	run(t, cases{
		"ConfigMap": {
			Reason: "The ConfigMap is not ready before it exists, and so the order is not.",
			Args:   []step{configured},
			Want:   want{Reason: "Configuring", Says: []string{"Waiting for config-map."}, Keys: settledKeys()},
		},
		"ConfigMapExists": {
			Reason: "It needs nothing more than to exist.",
			Args:   []step{configured, reconcile},
			Want:   want{Reason: "Available"},
		},
		"Replication": {
			Reason: "No object is copied before the replica is as safe as the first bucket.",
			Args:   []step{platform(prepared), settle, replicate, reconcile, provide(west[0]), reconcile, provide("replica-eu-west-1-versioning")},
			Want:   want{Reason: "Configuring", Keys: settledKeys(west...)},
		},
		"Lock": {
			Reason: "The replica gets its lock first, or locked objects could not be copied.",
			Args:   []step{platform(prepared), replicate, settle, lock},
			Want:   want{Reason: "Configuring", Keys: settledKeys(append(west, "replication", "replica-eu-west-1-object-lock")...)},
		},
		"Purge": {
			Reason: "Deleting still purges until the provider has seen that forceDestroy is off.",
			Args:   []step{platform(`allow: {forceDestroy: true}`), spec(`forceDestroy: true`), settle, spec(`forceDestroy: null`), reconcile},
			Want:   want{Reason: "Available", Fields: byKey{"order": `status: {onDelete: Purge}`}},
		},
	})
}
