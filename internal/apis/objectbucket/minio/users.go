package minio

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/names"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

type userObject struct {
	xr.Type

	Metadata xr.Meta  `json:"metadata"`
	Spec     userSpec `json:"spec"`
}

type userSpec struct {
	xr.Spec

	Secret xr.Meta `json:"writeConnectionSecretToRef"`
}

// addUsers plans a User for each service account with a grant, and ends the others.
func addUsers(in *backend.Input, p *backend.Plan) {
	granted := grantsByKey(in.Order)
	for _, key := range in.Objects.UserKeys() {
		if _, ok := granted[key]; !ok {
			granted[key] = nil
		}
	}

	var computable []string
	first := in.Objects[composed.KeyBucket]
	hasAnotherOwner := first != nil && first.Bucket.HasAnotherOwner
	isOurs := in.Mode == composed.Managed && !hasAnotherOwner
	for _, key := range slices.Sorted(maps.Keys(granted)) {
		grants, observed := granted[key], in.Objects[key]
		switch {
		case len(grants) == 0 && hasEnded(in.Order, key, observed):
		case len(grants) == 0:
			p.Resources, p.Ending = append(p.Resources, user(in, key, nil)), append(p.Ending, key)
		case isOurs:
			p.Resources = append(p.Resources, user(in, key, grants))
			if observed != nil && pbstruct.IsTrue(observed.Status.AtProvider, "keyIdIsComputable") {
				computable = append(computable, composed.SecretName(in.Order, observed.Key.ServiceAccount))
			}
		case observed != nil:
			// The bucket is not known to be the order's. A key that exists keeps working, and gains nothing.
			p.Resources = append(p.Resources, user(in, key, narrow(grantsOf(observed), grants)))
		}
	}
	if len(computable) > 0 {
		p.Notes = append(p.Notes, "An old key has an ID that other teams can compute, and an unpatched MinIO lets that ID alone write. "+
			"To get a new key, delete the Secret "+strings.Join(computable, ", ")+", and restart the pods.")
	}
}

func userNames(o *order.Order) map[string]string {
	byKey := map[string]string{}
	for _, g := range o.Spec.Access {
		byKey[composed.UserKey(g.ServiceAccount)] = composed.UserName(o, g.ServiceAccount)
	}
	return byKey
}

func grantsByKey(o *order.Order) map[string][]grant {
	granted := map[string][]grant{}
	for _, g := range o.Spec.Access {
		key := composed.UserKey(g.ServiceAccount)
		granted[key] = append(granted[key], grant{Level: g.Level, Prefix: g.Prefix})
	}
	return granted
}

// hasEnded reports whether a User can be left out. It first loses its rights. By then
// Crossplane controls it and would delete it, and the order's status remembers it.
func hasEnded(o *order.Order, key string, user *composed.Object) bool {
	isDeletable := user.MayDelete() && !user.IsUnowned() && !user.Recovered
	mayGo := isDeletable && len(grantsOf(user)) == 0 && o.Status.Removing[key] != ""
	return user.Terminating() || mayGo
}

func user(in *backend.Input, key string, grants []grant) xr.Resource {
	o, observed := in.Order, in.Objects[key]
	account, document := composed.MinIO.ParseKey(key).ServiceAccount, policyFor(in.Bucket.Name, grants)
	name, inMinIO := composed.UserName(o, account), names.User(in.Bucket.Name, o.Namespace, o.Name, account)
	if observed != nil {
		name, inMinIO = observed.Metadata.Name,
			cmp.Or(observed.Metadata.Annotations[xr.AnnotationExternalName], observed.Metadata.Name)
	}
	return xr.Resource{
		Key:       key,
		Observed:  observed.Generic(),
		Confirmed: len(grants) > 0 && observed != nil && isInForce(observed) && observed.Sent("policy") == document,
		// No object may be written before versioning and the lock are on.
		After: []string{composed.KeyBucket},
		Manifest: pbstruct.Encode(userObject{
			Type: composed.UserType,
			Metadata: xr.Meta{
				Name: name, Labels: map[string]string{composed.LabelBucket: in.Bucket.Name}, Annotations: in.Annotations(inMinIO),
			},
			Spec: userSpec{
				// A key goes with its order, even if the bucket is retained.
				Spec: xr.Spec{
					ManagementPolicies: xr.ManageAll, ProviderConfigRef: in.Bucket.ProviderConfig,
					ForProvider: pbstruct.SetText(nil, document, "policy"),
				},
				Secret: xr.Meta{Name: composed.SecretName(o, account)},
			},
		}),
	}
}

// withinGrants returns a User's forProvider with only the rights that an order on hold still lists.
func withinGrants(user *composed.Object, o *order.Order) *structpb.Struct {
	all, readable := o.ListedGrants()
	var listed []grant
	for _, g := range all {
		if g.Grantee(o.Namespace) == (order.Grantee{ServiceAccount: user.Key.ServiceAccount, Namespace: o.Namespace}) {
			listed = append(listed, grant{Level: g.Level, Prefix: g.Prefix})
		}
	}
	has := grantsOf(user)
	if rest := narrow(has, listed); readable && !slices.Equal(rest, has) {
		return pbstruct.SetText(user.Spec.ForProvider, policyFor(user.BucketName(), rest), "policy")
	}
	return user.Spec.ForProvider
}

// secrets returns an order's Secrets. The orders a-b and a can have the same one, for the accounts c and b-c.
func secrets(o *order.Order) []xr.Unique {
	var all []xr.Unique
	for i, g := range o.Spec.Access {
		all = append(all, xr.Unique{
			What:  "the Secret " + fault.Quote(o.Namespace+"/"+composed.SecretName(o, g.ServiceAccount)),
			Field: fault.Index("spec.access", i) + ".serviceAccount",
			Fix:   "rename the order or the service account",
		})
	}
	return all
}
