package histories

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// These checks are about what S3 lets out of a bucket. They know only the grantees of the events.

// granteesIn returns whom a bucket lets in: a namespace and a service account, an
// organization, a service, or an ARN.
func granteesIn(b *simulator.Bucket) []string {
	doc := &structpb.Struct{}
	project.Check(doc.UnmarshalJSON([]byte(cmp.Or(pbstruct.Text(b.Settings[simulator.KindPolicy], "policy"), "{}"))))
	var all []string
	for _, s := range pbstruct.Items(doc, "Statement") {
		equal := func(key string) string { return pbstruct.Text(s, "Condition", "StringEquals", key) }
		if account := equal("aws:PrincipalTag/kubernetes-service-account"); account != "" {
			all = append(all, equal("aws:PrincipalTag/kubernetes-namespace")+"/"+account)
		} else if pbstruct.Text(s, "Effect") == "Allow" {
			all = append(all, cmp.Or(equal("aws:PrincipalOrgID"), pbstruct.Text(s, "Principal", "Service"), pbstruct.Text(s, "Principal", "AWS"), "everyone"))
		}
	}
	return all
}

var servicePrincipals = map[string]string{"CloudTrail": "cloudtrail.amazonaws.com", "S3AccessLogs": "logging.s3.amazonaws.com"}

func (o *order) grantees() []string {
	var all []string
	for _, g := range pbstruct.Items(o.Order(), "spec", "access") {
		field := func(name string) string { return pbstruct.Text(g, name) }
		organization, _, _ := strings.Cut(field("organizationPath"), "/")
		switch {
		case field("serviceAccount") != "":
			all = append(all, cmp.Or(field("namespace"), pbstruct.Text(o.Order(), "metadata", "namespace"))+"/"+field("serviceAccount"))
		case field("account") != "":
			all = append(all, "arn:aws:iam::"+field("account")+":root")
		default:
			all = append(all, field("roleArn")+field("userArn")+organization+servicePrincipals[field("service")])
		}
	}
	if pbstruct.At(o.Order(), "spec", "policies") != nil {
		all = append(all, auditor)
	}
	return all
}

// settingFor returns the path of the setting without which a grantee is not allowed, or nil.
func settingFor(grantee string) []string {
	switch {
	case grantee == auditor:
		return []string{"policies", "auditors"}
	case strings.HasPrefix(grantee, "team-c/"):
		return []string{"allow", "otherNamespaces"}
	case strings.HasPrefix(grantee, "o-"):
		return []string{"trustedOrganizations"}
	case strings.HasPrefix(grantee, "team-"):
		return nil
	default:
		return []string{"trustedAccounts"}
	}
}

func copiesToVault(b *simulator.Bucket) bool {
	return slices.ContainsFunc(pbstruct.Items(b.Settings[simulator.KindReplication], "rule"), func(rule *structpb.Struct) bool {
		return pbstruct.Text(rule, "status") == "Enabled" && pbstruct.Text(rule, "destination", "bucket") == "arn:aws:s3:::vault"
	})
}

var (
	grantID = regexp.MustCompile(`"Sid":"\w+","Effect":"Allow"`)
	// S3 refuses a principal that does not exist, but takes any ARN in a condition.
	principal = regexp.MustCompile(`"Principal":\{[^}]*\}`)
	roleARN   = regexp.MustCompile(`"arn:aws:iam::[^"]+"`)
)

// checkRevocationGoesAlone requires that a new policy which drops a grant names no new role.
func (h *history) checkRevocationGoesAlone(o *order, rsp *fnv1.RunFunctionResponse) {
	desired := rsp.GetDesired().GetResources()["policy"].GetResource()
	inForce, sent := pbstruct.Text(o.Composed("policy"), "status", "atProvider", "policy"), pbstruct.Text(desired, "spec", "forProvider", "policy")
	lacks := func(text string) func(string) bool {
		return func(part string) bool { return !strings.Contains(text, part) }
	}
	if sent != pbstruct.Text(o.Composed("policy"), "spec", "forProvider", "policy") && slices.ContainsFunc(grantID.FindAllString(inForce, -1), lacks(sent)) {
		principals := func(policy string) string { return strings.Join(principal.FindAllString(policy, -1), "") }
		h.require(grantsEnd,
			!slices.ContainsFunc(roleARN.FindAllString(principals(sent), -1), lacks(principals(inForce))),
			"a revocation is sent with a new role:\nin force: %s\nsent: %s", inForce, sent)
	}
}

func (h *history) checkSharing(o *order) {
	first := o.Composed("bucket")
	b := h.S3.Get(simulator.BucketOf(first))
	if first == nil || !simulator.May(first, "Update") || b == nil {
		return
	}
	settings, _ := h.Settings()
	requireAllowed := func(what string, setting ...string) {
		withdrawn := setting != nil && h.settingsAreSound(o) && pbstruct.At(settings, setting...) == nil
		h.require(grantsEnd, !withdrawn, "the platform has withdrawn %v, but the bucket of %s still has %s", setting, o.ID(), what)
	}
	for _, grantee := range granteesIn(b) {
		h.require(grantsEnd, slices.Contains(o.grantees(), grantee), "%s no longer lists %s, but S3 still lets it in", o.ID(), grantee)
		requireAllowed(grantee, settingFor(grantee)...)
	}

	// Without its object, an order cannot know of these.
	manages := func(key string) bool { return o.Composed(key) != nil && simulator.May(o.Composed(key), "Update") }
	if manages("notification") && strings.Contains(project.JSON(b.Settings[simulator.KindEvents]), queue) {
		h.require(grantsEnd, strings.Contains(project.JSON(pbstruct.Object(o.Order(), "spec")), queue),
			"%s no longer lists the queue, but S3 still notifies it", o.ID())
		requireAllowed("the queue", "trustedAccounts")
	}
	if manages("replication") && copiesToVault(b) {
		h.require(grantsEnd, pbstruct.Text(o.Order(), "spec", "replication", "bucketArn") != "", "%s no longer names the vault, but S3 still copies to it", o.ID())
		requireAllowed("its copying", "trustedAccounts")
		requireAllowed("its copying", "replicationTargets")
	}
	if manages("encryption") && strings.Contains(project.JSON(b.Settings[simulator.KindEncryption]), ownKey) {
		requireAllowed("its own key", "allowedKmsKeys")
	}
}
