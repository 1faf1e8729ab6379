package minio

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/store"
)

func (s *site) badInput(t *testing.T) {
	member := s.NewUser("member", "team-a")
	order := func(spec string) string {
		return `{"apiVersion": "` + controlplane.OrderAPIVersion + `", "kind": "ObjectBucket", "metadata": {"namespace": "team-a", "name": "bad"}, "spec": ` +
			project.JSON(kube.YAML(`{costCenter: "4711", `+spec+`}`)) + `}`
	}
	for spec, field := range map[string]string{
		`network: {cidrs: [203.0.113.0/24]}`:                                     "network",
		`encryption: {kmsKeyArn: "arn:aws:kms:eu-central-1:111122223333:key/a"}`: "encryption",
		`replication: {region: eu-west-1}`:                                       "replication",
		`inventory: Daily`:                                                       "inventory",
		`events: true`:                                                           "events",
		`metrics: true`:                                                          "metrics",
		`policies: [a]`:                                                          "policies",
		`cors: [{origins: ["*"], methods: [GET]}]`:                               "cors",
		`notifications: [{targetArn: "arn:aws:sqs:eu-central-1:111122223333:q", events: [Created]}]`:           "notifications",
		`access: [{roleArn: "arn:aws:iam::111122223333:role/a", level: Read}]`:                                 "roleArn",
		`access: [{userArn: "arn:aws:iam::111122223333:user/a", level: Read}]`:                                 "userArn",
		`access: [{account: "111122223333", level: Read}]`:                                                     "account",
		`access: [{organizationPath: o-a1b2c3d4e5, level: Read}]`:                                              "organizationPath",
		`access: [{service: VendedLogs, sourceArn: "arn:aws:logs:eu-central-1:111122223333:*", level: Write}]`: "service",
		`access: [{serviceAccount: a, namespace: other, level: Read}]`:                                         "namespace",
		`access: [{serviceAccount: a, prefix: "a?", level: Read}]`:                                             "prefix",
		`access: [{serviceAccount: ` + strings.Repeat("a", 243) + `, level: Read}]`:                            "serviceAccount",
		`versioning: {transitions: [{afterDays: 1, storageClass: GLACIER}]}`:                                   "versioning.transitions",
		`lifecycle: [{transitions: [{afterDays: 1, storageClass: GLACIER}]}]`:                                  "transitions",
		`tags: {owner: Jürgen}`: "tags",
	} {
		err := member.Apply(order(spec), "--dry-run=server")
		refused(t, err, "not available on MinIO")
		refused(t, err, field)
		// The command must agree with the API server.
		_, err = project.Run(order(spec), project.Tool("function-objectbucket"), "check", "-", "--settings", "example/minio/settings.yaml")
		refused(t, err, field)
	}
	check(t, member.Apply(order(`events: false, cors: [], access: [{serviceAccount: `+strings.Repeat("a", 242)+`, namespace: team-a, level: Read}]`),
		"--dry-run=server"))
	refused(t, member.Apply(order(`crossplane: {compositionSelector: {matchLabels: {backend: aws}}}`)), "with minio.")

	o := s.World.Order(t, "bad", "running", app).Await("Available")
	refused(t, s.Patch(o.Ref, `spec: {objectLock: {mode: Governance, days: 1}}`), "only when it creates a bucket")
	refused(t, s.Patch(o.Ref, `spec: {events: true}`), "not available on MinIO, so remove it: spec.events")

	// Someone else's Secret is in the way of one key, and of nothing else.
	s.Kubectl(t, "-n bad create secret generic running-other-bucket --from-literal=mine=yes")
	o.Edit(`access: [{serviceAccount: other, level: Read}]`).Await("ProviderError", "running-other-bucket", "Delete or rename that Secret")
	await(t, "the removed grant's Secret is gone", func() bool { return s.key(t, o, "app") == store.Key{} })
	if got := s.secret(t, "bad", "running-other-bucket"); len(got) != 1 {
		t.Errorf("the team's Secret now has %d keys", len(got))
	}
	s.Kubectl(t, "-n bad delete secret running-other-bucket")
	o.Await("Available")
}

func (s *site) ownProviderConfig(t *testing.T) {
	o := s.World.Order(t, "own", "o", app+`forceDestroy: true`).Await("ProviderError", "ProviderConfig", "own does not exist")
	s.giveOwnConfig(t, "own", s.server.Address)
	serial, key := o.Await("Available").Fill().Serial(), s.key(t, o, "app")

	check(t, s.Patch(ownSecret("own"), `stringData: {secretKey: wrong-password}`))
	o.Edit(`tags: {edit: waits}`).Await("ProviderError", "SignatureDoesNotMatch", "credentials do not work")
	s.answers(t, key, o, "")
	check(t, s.Patch(ownSecret("own"), fmt.Sprintf(`stringData: {secretKey: %q}`, s.provider.Secret)))
	if o.Await("Available").Serial() != serial || !s.server.IsFilled(o.Bucket) ||
		s.key(t, o, "app") != key || !strings.Contains(s.mc(t, "tag list minio/"+o.Bucket), "waits") {
		t.Error("the order lost its bucket, its object, its key or its edit")
	}

	// The namespace takes the provider's credentials with it.
	namespace := s.World.Namespace(t, "own")
	check(t, s.Delete(namespace))
	check(t, s.AwaitGone(namespace))
	if s.answers(t, key, o, "InvalidAccessKeyId"); o.Serial() != "" {
		t.Error("the bucket is still there")
	}
}

// providerIsKilled lets MinIO carry out a creation, and kills the provider before it hears of that.
func (s *site) providerIsKilled(t *testing.T) {
	var bucketMade, userMade atomic.Bool
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s.server.Address})
	proxy.ModifyResponse = func(rsp *http.Response) error {
		req := rsp.Request
		isPut := req.Method == http.MethodPut && rsp.StatusCode == http.StatusOK
		isFirstBucket := isPut && req.URL.RawQuery == "" && bucketMade.CompareAndSwap(false, true)
		isFirstUser := isPut && path.Base(req.URL.Path) == "add-user" && userMade.CompareAndSwap(false, true)
		if isFirstBucket || isFirstUser {
			// The pod's status can still name the container that was killed before.
			if err := project.Await(func() error { return s.Kill(s.providerPods()[0]) }); err != nil {
				t.Error(err)
			}
			<-req.Context().Done()
		}
		return nil
	}
	server := httptest.NewUnstartedServer(proxy)
	check(t, server.Listener.Close())
	server.Listener = project.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", cluster.NodeAddress+":0"))
	server.Start()
	defer server.Close()

	s.giveOwnConfig(t, "killed", server.Listener.Addr().String())
	o := s.World.Order(t, "killed", "k", app+`retainOnDelete: true, objectLock: {mode: Governance, days: 1}`).Await("Available").IsHardened()
	key := s.key(t, o, "app")
	s.answers(t, key, o, "")
	await(t, "the provider has restarted once for the bucket, and once for the user", func() bool {
		return s.providerPods()[0].Status.ContainerStatuses[0].RestartCount >= 2
	})
	if lock := s.mc(t, "retention info --default minio/"+o.Bucket); !strings.Contains(lock, "GOVERNANCE") {
		t.Errorf("the bucket has the lock %q", lock)
	}
	o.Delete()
	await(t, "the key ends", func() bool { return s.write(key, o) == "InvalidAccessKeyId" })
	await(t, "the objects are gone", func() bool { return s.Kubectl(t, "-n killed get managed -o name") == "" })
}

func (s *site) serverIsDown(t *testing.T) {
	o := s.World.Order(t, "down", "d", `access: [{serviceAccount: stays, level: ReadWrite}, {serviceAccount: goes, level: ReadWrite}]`).Await("Available").Fill()
	serial, stays, goes := o.Serial(), s.key(t, o, "stays"), s.key(t, o, "goes")

	// The kubelet starts the server again at once, so its Service is cut too.
	service := controlplane.Ref{APIVersion: "v1", Kind: "Service", Namespace: "minio", Name: "minio"}
	check(t, s.Patch(service, `spec: {selector: {app: none}}`))
	await(t, "the Service leads nowhere", func() bool { return project.Listening(s.server.Address) != nil })
	check(t, s.Kill(s.pods("minio", "app", "minio")[0]))

	o.Edit(`access: [{serviceAccount: stays, level: ReadWrite}]`).Await("ProviderError", "cannot reach MinIO", "not even a removed grant")
	fresh := s.World.Order(t, "down", "new", app).Await("ProviderError", "cannot reach MinIO")
	if o.Status("bucketName") != o.Bucket || o.Composed()["config-map"].Data["AWS_ENDPOINT_URL_S3"] == "" {
		t.Error("the order has forgotten its bucket")
	}

	check(t, s.Patch(service, `spec: {selector: {app: minio}}`))
	fresh.Await("Available")
	if o.Await("Available").Serial() != serial || !s.server.IsFilled(o.Bucket) {
		t.Error("the order lost its bucket or its object")
	}
	s.answers(t, stays, o, "")
	s.answers(t, goes, o, "InvalidAccessKeyId")
}

func (s *site) bucketIsLost(t *testing.T) {
	o := s.World.Order(t, "lost", "l", app).Await("Available").Fill()
	s.mc(t, "rb --force minio/"+o.Bucket)
	check(t, s.Poll(controlplane.RefTo(o.Composed()["bucket"])))
	message := o.AwaitState("ProviderError", "was lost").Condition("Provisioned").Message
	s.Follow(t, regexp.MustCompile(`kubectl annotate .*=\S+Z`).FindString(message))
	s.answers(t, s.key(t, o.Await("Available"), "app"), o, "")
}
