package histories

import (
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// These checks are about MinIO's users. They judge a policy by the requests that it allows.

// A user is what the checks remember of a user in MinIO.
type user struct {
	order              *order
	namespace, account string
	// released is set while no order has an object that could delete the user. If
	// none comes back, the user stays: the function cannot list MinIO's users.
	released bool
}

// accountOf goes by the Secret, which is what an application uses.
func accountOf(user *structpb.Struct) string {
	name := strings.TrimSuffix(pbstruct.Text(user, "spec", "writeConnectionSecretToRef", "name"), "-bucket")
	return name[strings.LastIndex(name, "-")+1:]
}

func (h *history) noteUser(o *order, object *structpb.Struct) *user {
	name := simulator.UserOf(object)
	if h.users[name] == nil {
		h.users[name] = &user{order: o, namespace: pbstruct.Text(o.Order(), "metadata", "namespace"), account: accountOf(object)}
	}
	return h.users[name]
}

// release is for an object that goes without the provider's help.
func (h *history) release(object *structpb.Struct) {
	if u := h.users[simulator.UserOf(object)]; u != nil && u.namespace == pbstruct.Text(object, "metadata", "namespace") {
		u.released = true
	}
}

func (o *order) grantsTo(account string) []*structpb.Struct {
	return slices.DeleteFunc(pbstruct.Items(o.Order(), "spec", "access"), func(g *structpb.Struct) bool {
		return pbstruct.Text(g, "serviceAccount") != account || pbstruct.Text(g, "namespace") != ""
	})
}

// levelsFor has, by action, the level beside ReadWrite that has it.
var levelsFor = map[string]string{"s3:GetObject": "Read", "s3:ListBucket": "Read", "s3:PutObject": "Write", "s3:DeleteObject": "ReadWrite"}

// requests returns those that pass a test, of some that tell all grants of the events apart.
func requests(allows func(action, key string) bool) []string {
	var all []string
	for _, action := range slices.Sorted(maps.Keys(levelsFor)) {
		for _, key := range []string{"", "a/", "a/b/", "b/"} {
			if allows(action, key) {
				all = append(all, action+" /"+key)
			}
		}
	}
	return all
}

func (o *order) lists(account string) []string {
	grants := o.grantsTo(account)
	return requests(func(action, key string) bool {
		return slices.ContainsFunc(grants, func(g *structpb.Struct) bool {
			level := pbstruct.Text(g, "level")
			hasLevel := level == "ReadWrite" || level == levelsFor[action]
			return strings.HasPrefix(key, pbstruct.Text(g, "prefix")) && hasLevel
		})
	})
}

func allowedIn(bucket string, rights simulator.Rights) []string {
	return requests(func(action, key string) bool { return rights.Allow(action, bucket, key) })
}

func isWithin(some, all []string) bool {
	return !slices.ContainsFunc(some, func(one string) bool { return !slices.Contains(all, one) })
}

// checkUsersSent requires that a User keeps its name in MinIO, gains only what its order lists, and is in force once that is Available.
func (h *history) checkUsersSent(o *order, rsp *fnv1.RunFunctionResponse) {
	for key, r := range rsp.GetDesired().GetResources() {
		sent := r.GetResource()
		if pbstruct.Text(sent, "kind") != simulator.KindUser {
			continue
		}
		if simulator.May(sent, "Update") {
			h.require(ownBucketOnly, h.noteUser(o, sent).order == o, "%s of %s manages the user of another", key, o.ID())
		}
		h.require(grantsEnd, simulator.May(sent, "Update") == simulator.May(sent, "Delete"), "%s of %s would outlive its order", key, o.ID())
		seen := h.Objects["User/"+pbstruct.Text(o.Order(), "metadata", "namespace")+"/"+pbstruct.Text(sent, "metadata", "name")]
		if u := h.users[simulator.UserOf(sent)]; u != nil && u.order == o {
			staysReleased := u.released && pbstruct.Texts(seen, "metadata", "finalizers") == nil
			// A new object can delete a user only once the provider has put its finalizer on.
			u.released = !simulator.May(sent, "Delete") || staysReleased
		}
		if o.Composed(key) != nil {
			h.require(keepsData, simulator.UserOf(sent) == simulator.UserOf(seen), "%s of %s gets another name in MinIO", key, o.ID())
		}
		policy := pbstruct.Text(sent, "spec", "forProvider", "policy")
		// Only a copy changes a user behind the back of its User.
		if rsp.GetConditions()[0].GetReason() == "Available" && simulator.May(sent, "Update") && !h.orders[2].isCopy {
			h.require(trueAvailable, h.MinIO.Users[simulator.UserOf(sent)].Policy == policy, "%s is Available before MinIO has the policy of %s", o.ID(), key)
		}
		if policy != pbstruct.Text(seen, "spec", "forProvider", "policy") {
			has := allowedIn(simulator.BucketOf(sent), simulator.MinIOUser{Policy: policy}.Rights())
			h.require(grantsEnd, isWithin(has, o.lists(accountOf(sent))), "%s of %s gets a new policy that allows %v", key, o.ID(), has)
		}
	}
}

// checkUserWrite requires that no order changes another's user, or lets one into a bucket that is not its own.
func (h *history) checkUserWrite(o *order, object *structpb.Struct) {
	name := simulator.UserOf(object)
	h.require(ownBucketOnly, h.noteUser(o, object).order == o && name != "foreign", "%s changes the user %s of another", o.ID(), name)
	rights := h.MinIO.Users[name].Rights()
	for bucket := range h.MinIO.Buckets {
		owner := h.owners[bucket]
		isTaken := owner != "" || bucket == "legacy"
		if owner != o.ID() && isTaken {
			h.require(ownBucketOnly, len(allowedIn(bucket, rights)) == 0, "%s lets %s into the bucket %s, which is not its own", o.ID(), name, bucket)
		}
	}
}

// objectFor returns an order's User for a name in MinIO, whether or not the order refers to it, or nil.
func (h *history) objectFor(namespace, name string) *structpb.Struct {
	for id, raw := range h.Objects {
		if strings.HasPrefix(id, "User/"+namespace+"/") && simulator.UserOf(raw) == name {
			return raw
		}
	}
	return nil
}

// checkUsers requires that no user has more than its order lists, and that one without a grant is gone.
func (h *history) checkUsers(o *order) {
	message, first := kube.ConditionOf(o.Order(), "Provisioned").Message, o.Composed("bucket")
	isHeld, manages := strings.Contains(message, "The order is on hold."), first != nil && simulator.May(first, "Update")
	for _, name := range slices.Sorted(maps.Keys(h.MinIO.Users)) {
		u := h.users[name]
		if u == nil || u.order != o {
			continue
		}
		object := h.objectFor(u.namespace, name)
		switch {
		case object == nil:
			h.require(grantsEnd, u.released, "%s has left the user %s behind", o.ID(), name)
			continue
		case !simulator.May(object, "Update") && isHeld && !manages:
			// The order cannot know that it is no copy.
			continue
		case first == nil && len(kube.Owners(object)) == 0 && o.isRefused():
			// It cannot be told from a new order, which adopts nothing while it has a fault.
			continue
		}
		listed, rights := o.lists(u.account), h.MinIO.Users[name].Rights()
		h.require(grantsEnd, len(listed) > 0 || isHeld, "%s no longer lists %s, but MinIO still has its user", o.ID(), u.account)
		for bucket := range h.MinIO.Buckets {
			has := allowedIn(bucket, rights)
			h.require(grantsEnd, isWithin(has, listed), "%s lists %v for %s, but MinIO allows %v", o.ID(), listed, u.account, has)
			h.require(grantsEnd, len(has) == 0 || isHeld || first == nil || bucket == simulator.BucketOf(first),
				"%s of %s can still use the bucket %s", u.account, o.ID(), bucket)
		}
	}
}

func (o *order) isRefused() bool {
	return strings.HasPrefix(kube.ConditionOf(o.Order(), "Provisioned").Reason, "Invalid")
}
