package minio

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/store"
	"example.com/platform/function-objectbucket/test/harness/system"
)

func (s *site) findAgain(t *testing.T) {
	first := s.World.Order(t, "again", "kept", app+`retainOnDelete: true`).Await("Available").Fill()
	serial, oldKey := first.Serial(), s.key(t, first, "app")
	namespace := s.World.Namespace(t, "again")
	check(t, s.Delete(namespace))
	check(t, s.AwaitGone(namespace))
	s.answers(t, oldKey, first, "InvalidAccessKeyId")

	again := s.World.Order(t, "again", "kept", app+`retainOnDelete: true`).Await("Available").IsHardened()
	if content, err := store.Get(s.server.As(s.key(t, again, "app")), again.Bucket, store.Filled, ""); again.Serial() != serial || content != store.Content {
		t.Errorf("the new order has the bucket %s, and reads %q: %v", again.Bucket, content, err)
	}
	s.answers(t, oldKey, again, "InvalidAccessKeyId")
}

// restore brings an order back as Velero does, with its objects and its Secret, but with no status, UID or owner.
func (s *site) restore(t *testing.T) {
	o := s.World.Order(t, "restore", "r", app+`retainOnDelete: true, tags: {dropped: later}, lifecycle: [{prefix: dropped/, expireAfterDays: 1}]`).
		Await("Available").Fill()
	serial := o.Serial()
	lost := kube.YAML(`{status: null, metadata: {uid: null, resourceVersion: null, ownerReferences: null, finalizers: null, managedFields: null}}`)
	var backup []string
	for _, object := range project.Objects(s.Kubectl(t, "-n restore get secrets,managed,objectbuckets -o json")) {
		backup = append(backup, project.JSON(kube.Merge(object, lost)))
	}
	o.Delete()
	await(t, "the order's objects are gone", func() bool { return s.Kubectl(t, "-n restore get secrets,managed -o name") == "" })

	s.World.Namespace(t, "restore-copy")
	for _, manifest := range backup {
		if strings.Contains(manifest, `"forProvider"`) {
			copied := kube.Merge(kube.YAML(manifest), kube.YAML(`metadata: {namespace: restore-copy}`))
			refused(t, s.Admin.Apply(project.JSON(copied)), "This is a copy")
		}
		check(t, second(s.Admin.Kubectl(manifest, "create", "-f", "-")))
	}
	o.Await("Available").Edit(`tags: null, lifecycle: null`).Await("Available").IsHardened()
	if state := s.mc(t, "tag list minio/"+o.Bucket) + s.mc(t, "ilm rule export minio/"+o.Bucket); strings.Contains(state, "dropped") || o.Serial() != serial {
		t.Errorf("the bucket is another one, or keeps what the order has dropped:\n%s", state)
	}
	s.answers(t, s.key(t, o, "app"), o, "")
}

func (s *site) importBucket(t *testing.T) {
	const name = "legacy-media"
	for _, command := range []string{
		"mb minio/NAME", "anonymous set download minio/NAME",
		"tag set minio/NAME owner=media", "ilm rule add minio/NAME --expire-days 900",
	} {
		s.mc(t, strings.ReplaceAll(command, "NAME", name))
	}
	s.server.Fill(name)
	state := func() string {
		return s.mc(t, "anonymous get minio/"+name) + s.mc(t, "tag list minio/"+name) + s.mc(t, "ilm rule export minio/"+name) + s.mc(t, "version info minio/"+name)
	}
	before := state()

	o := s.World.Order(t, "import", "media", app+`existingBucket: `+name)
	o.Await("TakeOverRequired", "the bucket policy", "versioning (now off)", "the lifecycle rules (",
		"spec.tags lacks (owner)", "requests without a key", "old versions after 30 days").AwaitReady()
	if after := state(); after != before || s.key(t, o, "app") != (store.Key{}) {
		t.Fatalf("before its consent, the order has a key, or the bucket went from\n%s\nto\n%s", before, after)
	}

	o.Edit(`takeOver: true`).Await("Available").IsHardened()
	if content, err := store.Get(s.server.As(s.key(t, o, "app")), name, store.Filled, ""); content != store.Content || o.Status("onDelete") != "Retain" {
		t.Errorf("the application reads %q (%v), and onDelete is %s", content, err, o.Status("onDelete"))
	}
	s.World.Order(t, "import-other", "media", app+`takeOver: true, existingBucket: `+name).Await("InvalidOrder", "import/media")
	s.World.Order(t, "import-other", "typo", `existingBucket: legacy-none`).Await("ProviderError", "no such bucket")
}

func (s *site) rescueInATenant(t *testing.T) { s.rescue(t, "team-a") }

func (s *site) rescueWithPlainManifests(t *testing.T) {
	s.FollowAsTeam(t, "team-b", system.WithPlainManifests.Steps().Blocks("sh")...)
	member := s.NewUser("member", "team-b")
	// The member's rights and the quota's count reach admission a moment later.
	check(t, project.Await(func() error {
		return member.Apply(strings.Replace(project.Text(project.Deploy, "minio/trial/order.yaml"), "team-a", "team-b", 1), "--dry-run=server")
	}))
	s.rescue(t, "team-b")
}

// rescue follows the warning that kubectl prints, as a member of the team.
func (s *site) rescue(t *testing.T, team string) {
	o := s.World.Order(t, team, "full", app).Await("Available").Fill()
	member, bucket := s.NewUser("member", team), controlplane.RefTo(o.Composed()["bucket"])
	_, err := member.Shell("kubectl -n " + team + " label bucket.minio.objectbucket.fn.crossplane.io " + o.Bucket + " a=b")
	refused(t, err, "You can only set")
	_, err = member.Shell("kubectl -n " + team + " label user.minio.objectbucket.fn.crossplane.io --all a=b")
	refused(t, err, "forbidden")

	warning, err := member.Shell("kubectl -n " + team + " delete objectbucket full 2>&1 >/dev/null")
	check(t, err)
	o.AwaitStuck()
	_, command, _ := strings.Cut(warning, "run: ")
	check(t, second(member.Shell(command)))
	check(t, s.AwaitGone(bucket))
	if o.IsHardened(); !s.server.IsFilled(o.Bucket) {
		t.Error("the objects are gone")
	}
}

// addingAWS also makes AWS the default, which the manual advises against, to show that no order moves.
func (s *site) addingAWS(t *testing.T) {
	old := s.World.Order(t, "team-a", "before", app).Await("Available").Fill().AwaitQuiet()
	identities, key := scenario.Identities([]*scenario.Order{old}), s.key(t, old, "app")
	s.Follow(t, "kubectl get environmentconfig objectbucket-minio -o json | "+
		"kubectl patch --local -f - --type merge -p '{\"metadata\": {\"resourceVersion\": null}}' -o yaml > kept.yaml")
	s.Publish(t, system.Both)
	s.Follow(t, "cp kept.yaml deploy/platform/settings-minio.yaml", system.PackageStep("Adding a backend").CommandsWith("deploy/packages"))
	s.StartStandIn()

	member := s.NewUser("member", "team-a")
	order := func(name, spec string) string {
		return fmt.Sprintf("---\n{apiVersion: %s, kind: ObjectBucket, metadata: {namespace: team-a, name: %s}, spec: {costCenter: '4711', %s}}",
			controlplane.OrderAPIVersion, name, spec)
	}
	choose := func(backend string) string {
		return `crossplane: {compositionSelector: {matchLabels: {backend: ` + backend + `}}}, `
	}
	check(t, project.Await(func() error { return member.Apply(order("usual", `events: true`)) }))
	check(t, member.Apply(order("chosen", choose("minio"))))
	if o := s.World.OrderNamed(t, "team-a", "usual").Await("Available"); o.InS3() == nil || o.Serial() != "" {
		t.Error("an order that names no backend is not on AWS alone")
	}
	chosen := s.World.OrderNamed(t, "team-a", "chosen").Await("Available").IsHardened()
	check(t, member.Apply(order("chosen", choose("minio")+`tags: {applied: again}`)))
	if chosen.Await("Available").InS3() != nil {
		t.Error("an order for MinIO is on AWS too")
	}

	for manifest, words := range map[string]string{
		order("chosen", choose("aws")):                 "backend",
		order("chosen", ""):                            "backend",
		order("other", choose("gcs")):                  "with aws or minio",
		order("other", choose("minio")+`events: true`): "not available on MinIO",
		order("other", `crossplane: {compositionRef: {name: objectbucket-minio}}`):                                                      "belongs to the platform",
		order("other", `crossplane: {compositionSelector: {matchLabels: {backend: minio, a: b}}}`):                                      "belongs to the platform",
		order("other", `crossplane: {compositionSelector: {matchLabels: {backend: minio}}, compositionUpdatePolicy: Manual}`):           "belongs to the platform",
		order("other", `crossplane: {compositionSelector: {matchLabels: {backend: minio}}, resourceRefs: [{apiVersion: v1, kind: A}]}`): "belongs to the platform",
	} {
		refused(t, member.Apply(manifest), words)
	}
	refused(t, s.Patch(old.Ref, `spec: {crossplane: {compositionRef: {name: objectbucket-aws}}}`), "never changes its backend")

	if diff := cmp.Diff(identities, scenario.Identities([]*scenario.Order{old.Edit(`tags: {still: here}`).Await("Available")})); diff != "" {
		t.Errorf("the older order has changed:\n%s", diff)
	}
	s.answers(t, key, old, "")
	// From here on, the orders are for MinIO.
	s.World.RowSpec += choose("minio")
}
