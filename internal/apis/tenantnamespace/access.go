package tenantnamespace

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	rbacv1 "k8s.io/api/rbac/v1"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The roles are in the chart. Crossplane may bind only these two.
const (
	memberRole   = "tenantnamespace-member"
	settingsRole = "objectbucket-settings"
)

func (p *planner) addAccess() {
	p.add(keyAccess, p.binding(keyAccess, memberRole), guardrails...)
	// The team's checks need ObjectBucket's settings, which are outside the namespace.
	if !slices.Contains(p.orders, buckets) {
		p.drop(keySettingsReader)
	} else if p.mayAdd(keySettingsReader) {
		p.add(keySettingsReader, p.binding(keySettingsReader, settingsRole), guardrails...)
	}
}

// binding is also for a ClusterRoleBinding, which has the same fields.
func (in *inputs) binding(key, role string) *structpb.Struct {
	part := in.part(key)
	meta := part.meta()
	// An order on hold cannot work out its group, so the binding says which team it is for.
	meta.Labels = map[string]string{labelTeam: in.order.Spec.Team}
	return xr.Manifest(rbacv1.RoleBinding{
		TypeMeta: part.Meta(), ObjectMeta: meta,
		RoleRef:  rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role},
		Subjects: []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: in.settings.Group}},
	})
}

// groupIn returns the group of one of our bindings, or "".
func groupIn(binding *structpb.Struct) string {
	for _, subject := range pbstruct.At(binding, "subjects").GetListValue().GetValues() {
		return pbstruct.Text(subject.GetStructValue(), "name")
	}
	return ""
}
