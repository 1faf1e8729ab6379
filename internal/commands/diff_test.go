package commands

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

const (
	bucket  = "team-a-reports-y34qva3ialbsej"
	replica = "team-a-reports-eu-west-1-topjiehjqjq7ia"
	role    = "arn:aws:iam::444455556666:role/r"
	queue   = "arn:aws:sqs:eu-central-1:444455556666:q"
	key     = "arn:aws:kms:eu-central-1:111122223333:key/a"

	platform = `
installation: test
podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods", clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/c"}
replicationRoleArn: arn:aws:iam::111122223333:role/replication
trustedAccounts: ["444455556666"]
allow: {forceDestroy: true, complianceLock: true}
allowedKmsKeys: ["*"]
replicationTargets: ["*"]
importable: ["*"]
inventoryBuckets: {eu-central-1: lists}
policies: {no-deletes: [{Effect: Deny, Principal: "*", Action: s3:DeleteObject, Resource: $(bucketArn)/*}]}
`
)

func asYAML(o *structpb.Struct) string {
	text, err := yaml.Marshal(o.AsMap())
	if err != nil {
		panic(err)
	}
	return string(text)
}

// gone stands for a spec where there is no order.
const gone = "gone"

func orderWith(spec string) string {
	if spec == gone {
		return ""
	}
	return head + `spec: {costCenter: "4711", ` + spec + "}\n"
}

func configWith(patch string) string {
	return asYAML(pbstruct.SetObject(kube.YAML(`kind: EnvironmentConfig`), kube.Merge(kube.YAML(platform), kube.YAML(patch)), "data"))
}

func diff(t *testing.T, d DiffOptions, old, now, oldSettings, settings string) seen {
	t.Helper()
	inFolder(t, map[string]string{"old": old, "new": now, "old-settings": configWith(oldSettings), "settings": configWith(settings)})
	d.Old, d.New, d.OldSettings = "old", "new", []string{"old-settings"}
	return run("", []string{"settings"}, func(o Options) error { return Diff(o, d) })
}

// changesIn returns each change after the first word of its section.
func changesIn(output string) []string {
	var all []string
	section := ""
	for line := range strings.Lines(output) {
		if text, isChange := strings.CutPrefix(line, "    "); isChange {
			all = append(all, section+": "+strings.TrimSpace(text))
		} else if line[0] != ' ' {
			section, _, _ = strings.Cut(line, " ")
		}
	}
	return all
}

func grant(level, prefix string) string {
	return `access: [{roleArn: "` + role + `", level: ` + level + `, prefix: "` + prefix + `"}]`
}

type edit struct {
	old, now              string
	oldSettings, settings string
	want                  []string
	fault                 string
}

var edits = map[string]edit{
	"Nothing":    {old: `tags: {a: b, c: d}, region: eu-central-1`, now: `tags: {c: d, a: b}, takeOver: true`},
	"Sooner":     {old: `lifecycle: [{expireAfterDays: 365}]`, now: `lifecycle: [{expireAfterDays: 30}]`, want: []string{"Deletes: All objects are deleted after 30 days instead of 365."}},
	"Later":      {old: `lifecycle: [{expireAfterDays: 30}]`, now: `lifecycle: [{expireAfterDays: 31}]`, want: []string{"Other: All objects are deleted after 31 days instead of 30."}},
	"WiderRule":  {old: `lifecycle: [{prefix: a/b/, expireAfterDays: 9}]`, now: `lifecycle: [{prefix: a/, expireAfterDays: 9}]`, want: []string{`Deletes: Objects under "a/" are deleted after 9 days, also those that exist now.`}},
	"RuleEnds":   {old: `lifecycle: [{expireAfterDays: 9}, {prefix: a/, expireAfterDays: 1}]`, now: `lifecycle: [{expireAfterDays: 9}]`, want: []string{`Other: Objects under "a/" are deleted after 9 days instead of 1.`}},
	"OldVersion": {settings: `keepOldVersionsDays: 7`, want: []string{"Deletes: Old versions are deleted after 7 days instead of 30."}},
	"Colder":     {now: `lifecycle: [{transitions: [{afterDays: 1, storageClass: GLACIER}]}]`, want: []string{"Other: All objects move to GLACIER after 1 day."}},
	"BothBuckets": {
		old: `replication: {region: eu-west-1}`, now: `replication: {region: eu-west-1}, versioning: {keepOldVersionsDays: 1}`,
		want: []string{"Deletes: Old versions are deleted after 1 day instead of 30."},
	},

	"Deleted": {now: gone, want: []string{"Deletes: Deleting the order deletes the bucket " + bucket + " once it is empty."}},
	"Retained": {
		old: `retainOnDelete: true`, now: gone,
		want: []string{"Other: Deleting the order keeps the bucket " + bucket + ". Its grants and lifecycle rules stay in force."},
	},
	"Purged": {
		old: `forceDestroy: true, replication: {region: eu-west-1}`, now: gone,
		want: []string{
			"Deletes: Deleting the order deletes the bucket " + bucket + " and all its objects.",
			"Deletes: Deleting the order deletes the bucket " + replica + " and all its objects.",
		},
	},
	"Protected": {old: `deletionProtection: true`, now: gone, fault: "the cluster refuses to delete the order"},

	"Unprotected": {old: `deletionProtection: true`, want: []string{"Ends: Deletion protection ends.", "Ends: Deleting the order now deletes the bucket once it is empty. Before, it kept the bucket."}},
	"Purging":     {now: `forceDestroy: true`, want: []string{"Ends: Deleting the order now deletes the bucket and all its objects. Before, it deleted the bucket once it was empty."}},
	"Unversioned": {now: `versioning: {enabled: false}`, want: []string{"Ends: Versioning is suspended, so a replaced or deleted object cannot be restored."}},
	"WeakerLock": {
		old: `objectLock: {mode: Compliance, days: 9}`, now: `objectLock: {mode: Governance, days: 9}`,
		want: []string{"Ends: New versions are locked for 9 days in Governance mode instead of 9 days in Compliance mode."},
	},
	"NoKey":      {old: `encryption: {kmsKeyArn: "` + key + `"}`, want: []string{"Ends: New objects are encrypted with SSE-S3 instead of the KMS key " + key + "."}},
	"NoLogs":     {oldSettings: `accessLogBuckets: {eu-central-1: logs}`, want: []string{"Ends: Access is no longer logged."}},
	"NoReplica":  {old: `replication: {region: eu-west-1}`, want: []string{"Ends: Stops copying all objects to " + replica + ". The copies that exist stay."}},
	"NoNetwork":  {old: `network: {cidrs: [9.0.0.0/8]}`, want: []string{"Ends: Objects can be reached from anywhere, not only from 9.0.0.0/8."}},
	"NoDeny":     {old: `policies: [no-deletes]`, want: []string{"Ends: This ends: The policy no-deletes denies s3:DeleteObject on BUCKET/* to everyone."}},
	"NoBaseline": {settings: `baseline: None`, want: []string{"Ends: Versioning is suspended, so a replaced or deleted object cannot be restored.", "Other: The rule that deleted old versions after 30 days ends."}},

	"Granted":  {now: grant("Read", "a/"), want: []string{`Widens: The role ` + role + ` can read objects under "a/".`}},
	"Raised":   {old: grant("Read", ""), now: grant("ReadWrite", ""), want: []string{"Widens: The role " + role + " can read, write and delete all objects. Before, it could read all objects."}},
	"Narrowed": {old: grant("ReadWrite", "a"), now: grant("Read", "a?/"), want: []string{`Other: The role ` + role + ` can read objects under "a?/". Before, it could read, write and delete objects under "a".`}},
	"Revoked":  {old: grant("Write", ""), want: []string{"Other: The role " + role + " loses its grant to write all objects."}},
	"OtherRange": {
		old: `network: {cidrs: [9.0.0.0/8]}`, now: `network: {cidrs: [8.0.0.0/8]}`,
		want: []string{"Widens: Objects can also be reached from 8.0.0.0/8.", "Other: Objects can no longer be reached from all of 9.0.0.0/8."},
	},
	"Origin": {now: `cors: [{origins: ["*"], methods: [GET]}]`, want: []string{"Widens: Pages of any site may send GET."}},
	"Notified": {
		now:  `notifications: [{targetArn: "` + queue + `", events: [Created], prefix: a=b}]`,
		want: []string{`Widens: Notifies ` + queue + ` of Created for objects under "a=b".`},
	},
	"Elsewhere": {now: `replication: {bucketArn: "arn:aws:s3:::vault", account: "444455556666"}`, want: []string{"Widens: Copies all objects to vault in the account 444455556666."}},

	"Header": {
		old: `cors: [{origins: ["*"], methods: [GET, PUT]}]`, now: `cors: [{origins: ["*"], methods: [GET], headers: [a]}]`,
		want: []string{"Widens: Pages of any site may send the header a.", "Other: Pages of any site may no longer send PUT."},
	},
	"MoreKeys": {
		old: `notifications: [{targetArn: "` + queue + `", events: [Created], prefix: a}]`, now: `notifications: [{targetArn: "` + queue + `", events: [Created]}]`,
		want: []string{"Widens: Notifies " + queue + " of Created for all objects.", "Other: No longer notifies " + queue + ` of Created for objects under "a".`},
	},
	"OtherPrefixElsewhere": {
		old: `replication: {bucketArn: "arn:aws:s3:::vault", account: "444455556666", prefix: a}`, now: `replication: {bucketArn: "arn:aws:s3:::vault", account: "444455556666", prefix: b}`,
		want: []string{`Ends: Stops copying objects under "a" to vault in the account 444455556666. The copies that exist stay.`, `Widens: Copies objects under "b" to vault in the account 444455556666.`},
	},
	"SmallerRange": {old: `network: {cidrs: [9.0.0.0/8]}`, now: `network: {cidrs: [9.1.0.0/16]}`, want: []string{"Other: Objects can no longer be reached from all of 9.0.0.0/8."}},
	"StricterDeny": {
		old: `policies: [no-deletes]`, now: `policies: [no-deletes]`,
		settings: `policies: {no-deletes: [{Effect: Deny, Principal: "*", Action: [s3:DeleteObject, s3:PutObject], Resource: $(bucketArn)/*}]}`,
		want:     []string{"Other: The policy no-deletes denies s3:DeleteObject, s3:PutObject on BUCKET/* to everyone."},
	},
	"NoInstallation": {settings: `installation: null`, want: []string{"Ends: The setting installation changes, so a rebuilt cluster or a restore would no longer find the bucket."}},

	"Switches": {
		old: `events: true, metrics: true, inventory: Daily, tags: {a: b, c: d}`, now: `inventory: Weekly, tags: {a: x}`,
		want: []string{
			"Other: Tags: a=x (was b).", "Other: Removes the tags c.", "Other: Events no longer go to EventBridge.", "Other: Request metrics end.",
			"Other: A weekly inventory goes to lists.",
		},
	},
	"Detail": {
		old: `cors: [{origins: ["*"], methods: [GET]}]`, now: `cors: [{origins: ["*"], methods: [GET], maxAgeSeconds: 9}]`,
		want: []string{"Cannot: In the resource cors, preview shows a change of spec.forProvider.corsRule."},
	},
	"NameStays": {settings: `namePrefix: acme`, want: []string{"Other: Note: A rebuilt cluster would not find this bucket. To pin it, set spec.existingBucket to " + bucket + ", and ask the platform team to list it in importable."}},

	"Moved":     {now: `region: eu-west-1`, fault: "new:6: team-a/reports: spec.region: cannot be changed from eu-central-1"},
	"MovedBack": {old: `region: eu-west-1`, fault: "spec.region: cannot be changed from eu-west-1"},
	"Unlocked":  {old: `objectLock: {mode: Governance, days: 1}`, fault: "spec.objectLock: cannot be removed"},
	"Swapped":   {now: `existingBucket: other`, fault: `spec.existingBucket: "other" is not the order's bucket`},
	"Unpinned":  {old: `existingBucket: ` + bucket + `, takeOver: true`, fault: "spec.existingBucket: cannot be changed or removed"},
	"Withdrawn": {
		old: grant("Write", ""), now: grant("Write", ""), settings: `trustedAccounts: []`, fault: "is not trusted",
		want: []string{"Other: The role " + role + " loses its grant to write all objects."},
	},
}

// dump settles an order in the simulator, and returns what kubectl get would print.
func dump(tc edit) string {
	c := subject.NewCluster()
	c.EditSettings(kube.Merge(kube.YAML(platform), kube.YAML(tc.oldSettings)))
	c.EditSpec(kube.YAML("{" + tc.old + "}"))
	if strings.Contains(tc.old, "existingBucket") {
		_ = c.S3.Put(simulator.KindBucket, bucket, kube.YAML(`region: eu-central-1`))
	}
	c.Settle()
	c.Ask()
	items := []string{indent(asYAML(c.LastRequest.GetObserved().GetComposite().GetResource()))}
	for _, key := range slices.Sorted(maps.Keys(c.Refs())) {
		items = append(items, indent(asYAML(c.Composed(key))))
	}
	return "kind: List\nitems:\n" + strings.Join(items, "")
}

// without returns a dump that lacks the kinds that start with a word.
func without(kind, dump string) string {
	items := slices.DeleteFunc(strings.Split(dump, "\n- "), func(item string) bool { return strings.Contains(item, "\n  kind: "+kind) })
	return strings.Join(items, "\n- ") + "\n"
}

// A cluster's objects must give the same answer as the files that they came from.
func TestEdits(t *testing.T) {
	for name, tc := range edits {
		for side, old := range map[string]string{"Files": orderWith(tc.old), "Cluster": dump(tc)} {
			t.Run(name+"From"+side, func(t *testing.T) {
				got := diff(t, DiffOptions{}, old, orderWith(tc.now), tc.oldSettings, tc.settings)
				isFaulty, hasChanges := tc.fault != "", tc.want != nil
				onlyFault := isFaulty && !hasChanges
				if d := cmp.Diff(tc.want, changesIn(got.stdout)); d != "" && !onlyFault {
					t.Errorf("-want, +got:\n%s\n%s", d, got)
				}
				endsRight := errors.Is(got.err, ErrFaults) == isFaulty && errors.Is(got.err, ErrChanges) == (hasChanges && !isFaulty)
				saysRight := strings.Contains(got.stderr, tc.fault) && (got.stderr != "") == isFaulty
				if !endsRight || !saysRight {
					t.Errorf("want the fault %q, got:\n%s", tc.fault, got)
				}
			})
		}
	}
}

// diff is silent exactly if preview prints the same for both orders.
func TestNoChangeIsMissed(t *testing.T) {
	specs := map[string]bool{}
	for _, tc := range edits {
		specs[tc.old], specs[tc.now] = true, true
	}
	delete(specs, gone)
	inFolder(t, map[string]string{"settings": configWith("")})
	plans := map[string]string{}
	for spec := range specs {
		plans[spec] = preview(orderWith(spec), "settings").stdout
	}
	all := slices.Sorted(maps.Keys(specs))
	for i, old := range all {
		inFolder(t, map[string]string{"settings": configWith(""), "old": orderWith(old)})
		// Neighbours are about the same field, so their differences are the easiest to miss.
		for _, now := range all[max(i-3, 0):min(i+4, len(all))] {
			got := run(orderWith(now), []string{"settings"}, func(o Options) error { return Diff(o, DiffOptions{Old: "old", New: "-"}) })
			if (got.err == nil) != (plans[old] == plans[now]) && !errors.Is(got.err, ErrFaults) {
				t.Errorf("from {%s} to {%s}:\n%s", old, now, got)
			}
		}
	}
}

func TestWholeOrders(t *testing.T) {
	faulty, imported := orderWith(`lifecycle: [{}]`), `existingBucket: legacy, lifecycle: [{expireAfterDays: 9}]`
	for name, tc := range map[string]struct {
		old, now string
		err      error
		says     []string
		omits    string
	}{
		"Renamed": {
			clean, named("other"), ErrChanges,
			[]string{"Deletes data\n  team-a/reports (deleted)\n", "renamed to team-a/other", "1 new, 0 changed, 1 deleted"},
			"Nothing deletes",
		},
		"New": {
			"", orderWith(`lifecycle: [{expireAfterDays: 9}]`), ErrChanges, []string{"team-a/reports (new)", "Nothing deletes data"}, "Deletes data",
		},
		"Import": {"", orderWith(imported), ErrChanges, []string{"Observes the bucket legacy"}, "deleted after"},
		"TakeOver": {
			orderWith(imported), orderWith(imported + `, takeOver: true`), ErrChanges,
			[]string{"Takes over the bucket legacy", "after 9 days, also those that exist now"},
			"Creates",
		},
		"Corrected": {faulty, clean, ErrChanges, []string{"it is not known what ends"}, "(new)"},
		"OldIsLost": {faulty, "", ErrChanges, []string{"Deletes data", "not known whether its bucket is deleted"}, "Nothing deletes"},
		"OldUnread": {head + "spec: [", clean, ErrChanges, []string{"old:6: warning: on the old side: is not valid YAML", "may not be all"}, "Nothing deletes"},
		"OldKind": {
			strings.Replace(clean, "Bucket", "Buket", 1), clean, ErrChanges, []string{"old:2: warning: on the old side: kind", "may not be all"}, "Nothing deletes",
		},
		"OldUnreadAndGone": {head + "spec: [", "", ErrChanges, []string{"may not be all"}, "No changes"},
		"OldTwice": {
			orderWith(`retainOnDelete: true`) + "---\n" + orderWith(""), orderWith(""), ErrChanges, []string{"not known which one", "may not be all"}, "No changes",
		},
		"FaultyAndMoved":     {faulty, orderWith(`region: eu-west-1`), ErrFaults, []string{"spec.region: cannot be changed", "on the old side: team-a/reports: spec.lifecycle[0]"}, "Creates"},
		"RegionCorrected":    {orderWith(`region: us-east-1`), clean, ErrChanges, []string{"Cannot be judged"}, "cannot be changed"},
		"FaultyAndProtected": {orderWith(`deletionProtection: true, lifecycle: [{}]`), clean, ErrChanges, []string{"Deletion protection ends."}, "Nothing deletes"},
		"Observing": {
			orderWith(`existingBucket: legacy`), orderWith(imported), ErrChanges,
			[]string{"Cannot be judged", "has not taken over the bucket legacy"},
			"Nothing deletes",
		},
		"LacksItsUsage": {
			without("Usage", dump(edit{old: `deletionProtection: true`})), orderWith(`retainOnDelete: true`), ErrChanges,
			[]string{"lacks an order's Usage", "Deletion protection ends."},
			"Other changes",
		},
		"LacksItsLifecycle": {without("BucketLifecycleConfiguration", dump(edit{})), orderWith(""), nil, []string{"lacks an order's BucketLifecycle"}, "Deletes"},
		"NotMadeYet":        {dump(edit{oldSettings: `providerConfigRef: {kind: ProviderConfig, name: absent}`}), orderWith(""), nil, []string{"No changes"}, "Deletes"},
		"NewIsBad":          {clean, faulty, ErrFaults, []string{"new:6: team-a/reports: spec.lifecycle[0]", "may not be all, because of 1 fault"}, "(deleted)"},
		"NewUnread":         {clean, head + "spec: [", ErrFaults, []string{"new:6: is not valid YAML"}, "(deleted)"},
		"NoOrders":          {"", "", nil, []string{"No changes in 0 orders."}, "fault"},
		"OnlyOrders":        {without("Bucket", without("ConfigMap", dump(edit{}))), orderWith(""), nil, []string{"without their resources"}, "Other"},
		"OtherStep": {
			dump(edit{}) + indent(`{apiVersion: kms.aws.m.upbound.io/v1beta1, kind: Key, spec: {forProvider: {}}, metadata: {name: k,
  annotations: {crossplane.io/composition-resource-name: key}, ownerReferences: [{uid: uid-1, controller: true}]}}`),
			orderWith(""), nil,
			[]string{"No changes in 1 order."},
			"Key",
		},
	} {
		got := diff(t, DiffOptions{}, tc.old, tc.now, "", "")
		if !errors.Is(got.err, tc.err) || strings.Contains(got.stdout+got.stderr, tc.omits) ||
			slices.ContainsFunc(tc.says, func(part string) bool { return !strings.Contains(got.String(), part) }) {
			t.Errorf("%s: want %v with %q and without %q, got:\n%s", name, tc.err, tc.says, tc.omits, got)
		}
	}
	if got := run("", nil, func(o Options) error { return Diff(o, DiffOptions{Old: "absent", New: "new"}) }); !errors.Is(got.err, ErrFaults) || got.stdout != "" {
		t.Errorf("a missing OLD passes for an empty one:\n%s", got)
	}
}

func TestATemplateHidesOnlyItsOwnOrders(t *testing.T) {
	template := named("{{ .Values.name }}")
	inFolder(t, map[string]string{
		"old/Chart.yaml": "", "old/templates/a.yaml": template, "old/templates/b.yaml": named("templated"), "old/c.yaml": named("removed"),
		"new/Chart.yaml": "", "new/templates/a.yaml": template, "new/templates/b.yaml": template,
	})
	between := func(old, now string) seen {
		return run("", nil, func(o Options) error { return Diff(o, DiffOptions{Old: old, New: now}) })
	}
	if got := between("old", "new").stdout; !strings.Contains(got, "removed (deleted)") || strings.Contains(got, "templated") ||
		!strings.Contains(got, "may not be all") {
		t.Errorf("want one order deleted, and a doubt:\n%s", got)
	}
	if got := between("old", "old"); got.err != nil {
		t.Errorf("a template that stays is a change:\n%s", got)
	}
}

func TestDiffStyles(t *testing.T) {
	old, now := orderWith(""), orderWith(`lifecycle: [{prefix: "[a](b)<i>@all_", expireAfterDays: 9}]`)
	want := "### Deletes data\n\n- **team-a/reports**\n  - Objects under \"\\[a\\](b)&lt;i&gt;@&#8203;all\\_\" are deleted after 9 days, also those that exist now.\n\nOrders: 0 new, 1 changed, 0 deleted.\n"
	if d := cmp.Diff(want, diff(t, DiffOptions{Markdown: true, Colour: true}, old, now, "", "").stdout); d != "" {
		t.Errorf("markdown: -want, +got:\n%s", d)
	}
	if got := diff(t, DiffOptions{Colour: true}, old, now, "", "").stdout; !strings.HasPrefix(got, "\x1b[1;31mDeletes data\x1b[0m\n") {
		t.Errorf("want a red title, got %q", got)
	}
}
