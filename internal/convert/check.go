package convert

import (
	"encoding/json"
	"regexp"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The function itself says what an order can have, so none of its limits is repeated here.

// A draft is an order, and the statements that it needs in the setting policies.
type draft struct {
	Spec     order.Spec
	Reviewed []v1beta1.Statement
}

func (d *draft) clone() *draft {
	var next draft
	text, err := json.Marshal(d)
	if err == nil {
		err = json.Unmarshal(text, &next)
	}
	if err != nil {
		panic(err) // A draft has only strings, numbers, lists and maps.
	}
	return &next
}

// try makes an edit if the function accepts the result. Else it returns why not.
func (b *bucket) try(edit func(*draft)) (problem string) {
	next := b.clone()
	edit(next)
	// Another bucket may need the role, and then no order can grant to it.
	rules := v1beta1.Rules{ReplicationRoleARN: &b.shared.replicationRole}
	b.addNeeds(next, &rules)
	if problems := b.check(next.Spec, rules); len(problems) > 0 {
		return problems[0]
	}
	b.draft = *next
	return ""
}

var (
	stepInput = pbstruct.SetText(nil, settingsName, "environmentConfig")
	// These parts of a field's path point at nothing in the output.
	draftPath = regexp.MustCompile(`^data\.tenants\[0\]\.(policies\[[^]]*\]\[\d+\](\.|: ))?|\[\d+\]`)
)

// check returns the faults that an order would have once it takes its bucket over.
func (b *bucket) check(spec order.Spec, rules v1beta1.Rules) []string {
	spec.TakeOver = true
	o, config := b.order(b.name, spec), pbstruct.Encode(b.environmentConfig(rules))
	o.Metadata.UID = "converted"
	details := objectbucket.Run(&xr.Request{
		Composite: pbstruct.Encode(o), Input: stepInput, Mode: xr.FromFiles,
		Lookups: xr.NewLookups(func(_ string, question *fnv1.ResourceSelector) xr.Answer {
			if question.GetKind() == xr.EnvironmentConfigType.Kind {
				return xr.Answer{Known: true, Objects: []*structpb.Struct{config}}
			}
			return xr.Answer{Known: true}
		}),
	}).Details

	problems := slices.Concat(details.SettingsFaults.Lines(), details.OrderFaults.Lines())
	for i, problem := range problems {
		problems[i] = draftPath.ReplaceAllString(problem, "")
	}
	if len(problems) == 0 && b.hasOnlyBasicActions(spec, details.Planned) {
		return []string{"the bucket policy has no room for it"}
	}
	return problems
}

// In a policy that is too large, the function gives grants fewer actions. That could end access.
func (b *bucket) hasOnlyBasicActions(spec order.Spec, planned []xr.Resource) bool {
	i := slices.IndexFunc(planned, func(r xr.Resource) bool { return r.Key == composed.KeyPolicy })
	if i < 0 || !slices.ContainsFunc(spec.Access, func(g order.Grant) bool { return g.Service == "" }) {
		return false
	}
	doc, _ := policy.ParseOurs(pbstruct.Text(planned[i].Manifest, "spec", "forProvider", "policy"), b.arn())
	return !slices.ContainsFunc(doc, func(s policy.Statement) bool {
		return !s.IsReviewed() && slices.Contains(s.Action, "s3:GetBucketLocation")
	})
}

func (b *bucket) arn() string { return aws.BucketARN(b.from.Region, b.from.Name) }
