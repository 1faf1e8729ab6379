package objectbucket_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// appMay returns what MinIO lets the service account app do, of some requests that tell grants apart.
func appMay(c *simulator.Cluster) []string {
	var allowed []string
	rights := c.MinIO.Users[appUser].Rights()
	for _, action := range []string{"GetObject", "ListBucket", "PutObject", "DeleteObject", "DeleteObjectVersion", "PutBucketPolicy", "PutObjectRetention"} {
		keys := slices.DeleteFunc([]string{"x", "a/x", "a/b/x"}, func(key string) bool { return !rights.Allow("s3:"+action, bucketName, key) })
		if len(keys) > 0 {
			allowed = append(allowed, action+" "+strings.Join(keys, " "))
		}
		if rights.Allow("s3:"+action, bucketName+"2", "a/b/x") {
			allowed = append(allowed, action+" in another bucket")
		}
	}
	return allowed
}

func TestMinIORights(t *testing.T) {
	app := func(level, prefix string) string {
		return `{serviceAccount: app, level: ` + level + `, prefix: "` + prefix + `"}`
	}
	on := func(keys string, actions ...string) []string {
		var all []string
		for _, action := range actions {
			all = append(all, action+" "+keys)
		}
		return all
	}
	const everywhere, inA, inAB = "x a/x a/b/x", "a/x a/b/x", "a/b/x"
	reads, all := []string{"GetObject", "ListBucket"}, []string{"GetObject", "ListBucket", "PutObject", "DeleteObject"}
	held := func(before string) step { return steps(access(before), settle, spec(`events: true`)) }
	cases := map[string]struct {
		reason string
		args   []step
		want   []string
	}{
		"Read":            {"Read reads and lists.", []step{access(appReads)}, on(everywhere, reads...)},
		"Write":           {"Write does not read, list or delete.", []step{access(app("Write", ""))}, on(everywhere, "PutObject")},
		"ReadWrite":       {"No level deletes a version or changes the bucket.", []step{access(appWrites)}, on(everywhere, all...)},
		"ReadPrefix":      {"A prefix limits listing too.", []step{access(app("Read", "a/"))}, on(inA, reads...)},
		"WritePrefix":     {"A prefix limits writing.", []step{access(app("Write", "a/"))}, on(inA, "PutObject")},
		"ReadWritePrefix": {"A prefix limits deleting.", []step{access(app("ReadWrite", "a/b/"))}, on(inAB, all...)},
		"TwoGrants": {
			"One key has all the grants of its service account, and no other's.",
			[]step{access(app("Read", "a/"), app("Write", "a/b/"), jobWrites)},
			append(on(inA, reads...), on(inAB, "PutObject")...),
		},
		"OwnNamespace": {
			"Naming the order's own namespace changes nothing.",
			[]step{access(`{serviceAccount: app, namespace: team-a, level: Read}`)},
			on(everywhere, reads...),
		},

		"HeldLowerLevel":    {"A lower level takes effect on hold.", []step{held(appWrites), access(appReads)}, on(everywhere, reads...)},
		"HeldLongerPrefix":  {"So does a longer prefix.", []step{held(app("ReadWrite", "a/")), access(app("ReadWrite", "a/b/"))}, on(inAB, all...)},
		"HeldWider":         {"A wider grant waits.", []step{held(app("Read", "a/")), access(appWrites)}, on(inA, reads...)},
		"HeldWiderAndLower": {"Only what both allow stays.", []step{held(app("ReadWrite", "a/")), access(appReads)}, on(inA, reads...)},
		"HeldOtherLevel":    {"Read and Write have nothing in common.", []step{held(appReads), access(app("Write", ""))}, nil},
		"HeldOtherPrefix":   {"Nor have two prefixes.", []step{held(app("Read", "a/")), access(app("Read", "b/"))}, nil},
		"HeldRemoved":       {"A removed grant ends.", []step{held(appWrites), access(jobWrites)}, nil},
		"HeldMoved": {
			"A grant to another namespace is not this one's.",
			[]step{held(appReads), access(`{serviceAccount: app, namespace: team-b, level: Read}`)},
			nil,
		},
		"HeldReAdded":    {"It comes back only after the hold.", []step{held(appReads), access(), settle, access(appReads)}, nil},
		"AfterTheHold":   {"Then it does.", []step{held(appReads), access(), settle, access(appReads), spec(`events: null`)}, on(everywhere, reads...)},
		"HeldTypo":       {"A level that cannot be read ends nothing.", []step{held(appReads), access(app("read", ""))}, on(everywhere, reads...)},
		"HeldUnreadable": {"Nor does a list that cannot be read.", []step{held(appReads), spec(`access: app`)}, on(everywhere, reads...)},
		"NoSettings": {
			"A removed grant ends without settings too.",
			[]step{access(appReads), settle, func(c *simulator.Cluster) { c.DeleteSettings() }, access()},
			nil,
		},
		"AnotherOwner": {
			"A key gains nothing in a bucket whose tag names another order.",
			[]step{
				access(app("Read", "a/")), settle,
				inMinIO(bucketName, simulator.MinIOBucket{Tags: map[string]string{"objectbucket": "team-b/theirs"}}),
				settle, access(appWrites),
			},
			on(inA, reads...),
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, appMay(onMinIO(steps(tc.args...), settle))); diff != "" {
				t.Errorf("%s\n-want, +got:\n%s", tc.reason, diff)
			}
		})
	}
}

// Without these, the real server lets a key do more than its level. A key without grants needs them too.
func TestMinIOPolicyAlwaysHasItsDenials(t *testing.T) {
	want := kube.YAML(`Statement:
- {Effect: Deny, Action: ["s3:DeleteObjectVersion"], Resource: ["arn:aws:s3:::*"]}
- {Effect: Deny, Action: ["s3:PutObject"], Resource: ["arn:aws:s3:::*"],
  Condition: {StringLike: {"s3:versionid": ["?*"]}, "Null": {"s3:x-amz-copy-source": ["true"]}}}
- {Effect: Deny, Action: ["s3:*"], Resource: ["arn:aws:s3:::*"], Condition: {StringNotEquals: {"aws:principaltype": [User]}}}
- {Effect: Deny, Action: ["admin:*"]}`).GetFields()["Statement"].GetListValue().AsSlice()
	for name, then := range map[string]step{"Granted": steps(), "Ended": steps(spec(`{events: true, access: null}`), settle)} {
		policy := kube.YAML(onMinIO(access(appWrites), settle, then).MinIO.Users[appUser].Policy)
		got := pbstruct.At(policy, "Statement").GetListValue().AsSlice()
		if diff := cmp.Diff(want, got[max(0, len(got)-len(want)):]); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", name, diff)
		}
	}
}

func TestMinIOGrantEnds(t *testing.T) {
	removing := map[string]string{"order": `status: {removing: {user-app: ` + appObject + `}}`}
	gone := want{Reason: "Available", Keys: heldKeys, Fields: byKey{"order": `status: {removing: null}`}}
	granted := steps(access(appReads), settle)
	runOnMinIO(t, cases{
		"RightsGoFirst": {
			Reason: "The status remembers a User before Crossplane forgets it.",
			Args:   []step{granted, access()},
			Want:   want{Reason: "Configuring", Keys: []string{"bucket", "config-map", "user-app"}, Fields: removing},
		},
		"Deleting": {
			Reason: "The order is not done while the User is being deleted.",
			Args:   []step{granted, access(), reconcile, reconcile},
			Want:   want{Reason: "Configuring", Says: []string{"Waiting for user-app"}, Keys: heldKeys, Fields: removing},
		},
		"Outage": {
			Reason: "The order shows why a User does not go.",
			Args:   []step{granted, trouble(simulator.ErrUnreachable), access(), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"User " + appObject}, Keys: heldKeys, Fields: removing},
		},
		"Gone": {Reason: "Then nothing is left.", Args: []step{granted, access(), settle}, Want: gone},
		"ReferenceIsLost": {
			Reason: "A User that loses its reference between the two steps is still deleted.",
			Args:   []step{granted, access(), reconcile, func(c *simulator.Cluster) { c.DropRefs("user-app") }, settle},
			Want:   gone,
		},
		"ReAdded": {
			Reason: "A grant that comes back waits for its earlier User to go.",
			Args:   []step{granted, access(), reconcile, reconcile, access(appReads)},
			Want:   want{Reason: "Creating", Says: []string{"Waiting for the earlier User"}, Keys: heldKeys},
		},
		"KeyOfAnotherKind": {
			Reason: "An object of another kind must not choose the name of a user in MinIO, which could be another team's.",
			Args: []step{
				settle,
				adopt("user-app", `{apiVersion: v1, kind: ConfigMap, metadata: {name: x, annotations: {crossplane.io/external-name: theirs}}}`),
				access(appReads),
			},
			Want: want{Fatal: true, Reason: "InvalidOrder", Says: []string{"This resource must be a User"}},
		},
	})
}

func TestMinIOUsersThatRemain(t *testing.T) {
	deleteOrder := func(c *simulator.Cluster) { c.DeleteOrder() }
	cases := map[string]struct {
		reason string
		args   []step
		want   []string
	}{
		"Removed":  {"A user goes with its grant.", []step{access(), settle}, nil},
		"OnHold":   {"On hold it stays, without rights.", []step{spec(`{events: true, access: null}`), settle}, []string{appUser}},
		"Retained": {"It goes with its order, though the bucket stays.", []step{deleteOrder}, nil},
		"RestoredLate": {
			"A User that a backup brings after its grant has ended goes too.",
			[]step{restored(objects("bucket"), theOrder, meanwhile(access(), settle), objects()), settle},
			nil,
		},
		"NewPrefix":     {"A changed setting renames no user.", []step{platform(`{namePrefix: acme, installation: two}`), settle}, []string{appUser}},
		"CopyIsDeleted": {"A copy takes nothing with it.", []step{copied(objects(), theOrder), settle, access(), settle, deleteOrder}, []string{appUser}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := onMinIO(access(appReads), spec(`retainOnDelete: true`), settle, steps(tc.args...))
			got := [][]string{slices.Sorted(maps.Keys(c.MinIO.Users)), slices.Sorted(maps.Keys(c.MinIO.Buckets))}
			if diff := cmp.Diff([][]string{tc.want, {bucketName}}, got); diff != "" {
				t.Errorf("%s\nusers and buckets: -want, +got:\n%s", tc.reason, diff)
			}
		})
	}
}
