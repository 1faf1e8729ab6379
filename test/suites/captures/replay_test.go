package captures

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// editedSettings has the captures that were taken after a change to the folder's settings.
var editedSettings = map[string]string{
	"kms-and-logging-removed": `tenants: null`,

	"s3-hold-faulty-settings":                        `bogus: true`,
	"s3-hold-revoked-grant-notification-replication": `bogus: true`,
	"s3-platform-withdrew-accounts-key-inventory":    `{trustedAccounts: ["444455556666"], allowedKmsKeys: null, inventoryBuckets: null}`,
	"rds-hold-protection-and-client-removed":         otherClient,
	"rds-error-restored-snapshot-has-old-password":   otherClient,
}

const otherClient = `networks: {eu-central-1: {clientSecurityGroupIds: [sg-5fa1b71d6718c7739]}}`

var failedWrite = regexp.MustCompile(`async \w+ failed`)

// advice has, by a part of the provider's error, what the order must say.
var advice = map[string]string{
	"BucketAlreadyOwnedByYou":                      "s3:ListBucket",
	"external resource does not exist":             "s3:ListBucket",
	"BucketAlreadyExists":                          "another AWS account",
	"credentials secret":                           "create that Secret",
	"Invalid principal":                            "in spec.access or spec.policies does not exist",
	"TooManyBuckets":                               "quota",
	"Destination bucket must exist":                "must exist and have versioning",
	"Unable to validate the following destination": "S3 cannot send to a target",
	"AccessDenied":                                 "lacks this permission",
}

// TestReplay gives the function each captured order, with its objects as they were.
func TestReplay(t *testing.T) {
	orders := 0
	for _, c := range load(t) {
		for _, order := range c.ofKind("ObjectBucket") {
			orders++
			t.Run(c.name+"/"+pbstruct.Text(order, "metadata", "name"), func(t *testing.T) {
				cluster := c.clusterOf(order)
				cluster.Put(c.settingsFor(t, "objectbucket", pbstruct.Text(order, "metadata", "namespace")))
				cluster.EditSettings(kube.YAML(editedSettings[c.name]))
				rsp := cluster.Ask()
				if kube.IsFatal(rsp) {
					t.Fatalf("the function refuses the order: %v", rsp.GetResults())
				}
				checkResources(t, cluster, rsp)
				checkCondition(t, cluster, rsp)
			})
		}
	}
	if t.Logf("replayed %d orders", orders); orders == 0 {
		t.Error("the folder has no order")
	}
}

func (c capture) clusterOf(order *structpb.Struct) *simulator.Cluster {
	cluster := subject.NewCluster()
	clear(cluster.Objects)
	// The captured objects keep their UIDs and generations.
	cluster.OrderID = kube.IDOf(order)
	cluster.Objects[cluster.OrderID] = order
	cluster.AddNamespace(pbstruct.Text(order, "metadata", "namespace"))
	for _, o := range c.objects {
		owners := pbstruct.At(o, "metadata", "ownerReferences").GetListValue().GetValues()
		if len(owners) == 0 || pbstruct.Text(owners[0].GetStructValue(), "uid") != pbstruct.Text(order, "metadata", "uid") {
			continue
		}
		cluster.Objects[kube.IDOf(o)] = o
		// The provider writes a condition only if it has found the ProviderConfig.
		if simulator.IsManaged(o) && !isSilent(o) {
			cluster.Put(configOf(o))
		}
	}
	// kubectl get managed lists neither of these, but the order's references show that they exist.
	for _, v := range pbstruct.At(order, "spec", "crossplane", "resourceRefs").GetListValue().GetValues() {
		ref := v.GetStructValue()
		if key := map[string]string{"Usage": "usage", "ConfigMap": "config-map"}[pbstruct.Text(ref, "kind")]; key != "" && cluster.Composed(key) == nil {
			cluster.Adopt(key, pbstruct.Set(pbstruct.Without(ref, "name"), pbstruct.At(ref, "name"), "metadata", "name"))
			cluster.Provide(key)
		}
	}
	return cluster
}

// checkResources requires that nothing is dropped, and that nothing that works is rewritten.
func checkResources(t *testing.T, cluster *simulator.Cluster, rsp *fnv1.RunFunctionResponse) {
	t.Helper()
	for key := range cluster.Refs() {
		was, sent := cluster.Composed(key), rsp.GetDesired().GetResources()[key].GetResource()
		// A notification that is switched off goes, so that it cannot remove someone's later one.
		if key == "notification" && sent == nil && !pbstruct.IsTrue(was, "status", "atProvider", "eventbridge") && !simulator.May(was, "Delete") {
			continue
		}
		if hasHalfIdentity(was) {
			if sent != nil || simulator.May(was, "Delete") {
				t.Errorf("%s stays under an object that the provider cannot read", key)
			}
			continue
		}
		if got, want := pbstruct.Text(sent, "metadata", "name"), pbstruct.Text(was, "metadata", "name"); got != want {
			t.Errorf("%s is sent under the name %q, want %q", key, got, want)
		}
		before, after := asSent(was), asSent(sent)
		if key == "notification" && len(pbstruct.Items(cluster.Order(), "spec", "notifications")) == 0 {
			// The provider copied these from S3. They are not the order's.
			before = pbstruct.Without(before, simulator.NotificationLists...)
		}
		if key == "policy" && isWidened(t, cluster, rsp) {
			before, after = pbstruct.Without(before, "policy"), pbstruct.Without(after, "policy")
		}
		if diff := cmp.Diff(before, after, protocmp.Transform()); diff != "" && isHealthy(was) {
			t.Errorf("%s would be rewritten: -captured, +sent:\n%s", key, diff)
		}
		prompted := wasPrompted(sent)
		if failing := failedWrite.MatchString(failureOf(was)); failing != prompted && !wasPrompted(was) {
			t.Errorf("the write of %s fails: %t, but the provider is prompted: %t", key, failing, prompted)
		}
	}
}

func wasPrompted(o *structpb.Struct) bool {
	return pbstruct.At(o, "metadata", "annotations", "objectbucket.fn.crossplane.io/prompted") != nil
}

func checkCondition(t *testing.T, cluster *simulator.Cluster, rsp *fnv1.RunFunctionResponse) {
	t.Helper()
	got := rsp.GetConditions()[0]
	reasons, words := []string{"Available", "TakeOverRequired"}, []string{}
	if kube.ConditionOf(cluster.Order(), "Ready").Status != "True" || isWidened(t, cluster, rsp) {
		reasons = []string{"Creating", "Configuring"}
	}
	for key := range cluster.Refs() {
		o := cluster.Composed(key)
		if isSilent(o) {
			words = append(words, pbstruct.Text(o, "spec", "providerConfigRef", "name")+" does not exist")
		}
		if isSilent(o) || failureOf(o) != "" {
			reasons = []string{"ProviderError"}
		}
		for sign, want := range advice {
			if strings.Contains(failureOf(o), sign) {
				words = append(words, want)
			}
		}
	}

	if was := kube.ConditionOf(cluster.Order(), "Provisioned").Reason; strings.HasPrefix(was, "Invalid") {
		reasons = []string{was}
	}

	message := got.GetMessage()
	if !slices.Contains(reasons, got.GetReason()) || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(message, word) }) {
		t.Errorf("want one of %v with %q, got %s: %s", reasons, words, got.GetReason(), message)
	}
	mayHoldData := pbstruct.Text(cluster.Order(), "status", "arn") != "" || pbstruct.Text(cluster.Order(), "spec", "existingBucket") != ""
	risksData := mayHoldData && strings.Contains(strings.ToLower(message), "delete th")
	if risksData || strings.Contains(message, "RequestID") {
		t.Errorf("the message has a request ID, or advises deleting an order that has a bucket: %s", message)
	}
}
