package policies

import (
	"testing"
)

func TestGrantees(t *testing.T) {
	const (
		otherCluster = "arn:aws:eks:eu-central-1:444455556666:cluster/other"
		tenants      = `tenants:
- {namespaces: [team-c], podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods-of-c", clusterArn: "` + otherCluster + `"}}`
		ownTenant = `tenants:
- namespaces: [team-a]
  podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods-of-a", clusterArn: "` + clusterARN + `"}
  replicationRoleArn: arn:aws:iam::111122223333:role/replication-of-a`
		sibling = organization + "/r-ab12/ou-ab12-22222222/"
	)
	app, someone := pod("team-a", "app"), role(partner, "any")
	podOfA := tagged(role(home, "pods-of-a"), "team-a", "app")
	podOfC := tagged(role(home, "pods-of-c"), "team-c", "app").With(tagCluster, otherCluster)

	for name, tc := range map[string]struct {
		grantee, settings string
		rights            []right
	}{
		"ServiceAccount": {`serviceAccount: app`, "", []right{
			{"the service account", app, "a", readWrite},
			{"another namespace", pod("team-b", "app"), "a", nil},
			{"a namespace with a longer name", pod("team-a2", "app"), "a", nil},
			{"another cluster", app.With(tagCluster, clusterARN+"2"), "a", nil},
			{"another service account", pod("team-a", "default"), "a", nil},
			{"the shared role without tags", role(home, podsRole), "a", nil},
			{"the tags on another role", tagged(role(home, "other"), "team-a", "app"), "a", nil},
			{"the tags on a partner's role", tagged(role(partner, podsRole), "team-a", "app"), "a", nil},
		}},
		"OtherNamespace": {`serviceAccount: app, namespace: team-b`, tenants, []right{
			{"the named namespace", pod("team-b", "app"), "a", readWrite},
			{"the order's own namespace", app, "a", nil},
			{"another service account there", pod("team-b", "default"), "a", nil},
			{"a third namespace", podOfC, "a", nil},
		}},
		"NamespaceWithItsOwnIdentity": {`serviceAccount: app, namespace: team-c`, tenants, []right{
			{"that tenant's role and cluster", podOfC, "a", readWrite},
			{"the platform's role and cluster", pod("team-c", "app"), "a", nil},
			{"that role in the platform's cluster", podOfC.With(tagCluster, clusterARN), "a", nil},
			{"the platform's role in that cluster", pod("team-c", "app").With(tagCluster, otherCluster), "a", nil},
		}},
		"OrderWithItsOwnIdentity": {`serviceAccount: app, namespace: team-b`, ownTenant, []right{
			{"a namespace without a tenant has the platform's role", pod("team-b", "app"), "a", readWrite},
			{"it does not have the order's role", podOfA.With(tagNamespace, "team-b"), "a", nil},
		}},
		"Role": {`roleArn: "arn:aws:iam::444455556666:role/app"`, "", []right{
			{"the role", role(partner, "app"), "a", readWrite},
			{"a role with a longer name", role(partner, "app2"), "a", nil},
			{"its name in another trusted account", role(vault, "app"), "a", nil},
			{"a user of that name", user(partner, "app"), "a", nil},
			{"its own account must agree", role(partner, "app").WithPolicy(""), "a", nil},
		}},
		"User": {`userArn: "arn:aws:iam::444455556666:user/app"`, "", []right{
			{"the user", user(partner, "app"), "a", readWrite},
			{"another user", user(partner, "app2"), "a", nil},
			{"a role of that name", role(partner, "app"), "a", nil},
		}},
		"Account": {`account: "444455556666"`, "", []right{
			{"a role that the account allows", someone, "a", readWrite},
			{"a user that it allows", user(partner, "any"), "a", readWrite},
			{"a role that it does not allow", someone.WithPolicy(""), "a", nil},
			{"another trusted account", role(vault, "any"), "a", nil},
		}},
		"OwnAccount": {`account: "111122223333"`, "", []right{
			{"a role that the account does not allow", role(home, "any"), "a", nil},
			{"the shared role of the pods", pod("team-b", "app"), "a", nil},
		}},
		"Unit": {`organizationPath: ` + unit, "", []right{
			{"the unit", member(someone, unit), "a", readWrite},
			{"a unit below it", member(someone, unit+"ou-ab12-33333333/"), "a", readWrite},
			{"the bucket's own account needs no IAM policy", member(role(home, "any"), unit), "a", readWrite},
			{"another account does", member(someone, unit).WithPolicy(""), "a", nil},
			{"a sibling", member(someone, sibling), "a", nil},
			{"a sibling with a longer ID", member(someone, organization+"/r-ab12/ou-ab12-111111112/"), "a", nil},
			{"the root above it", member(someone, organization+"/r-ab12/"), "a", nil},
			{"the same IDs in another organization", member(someone, "o-f6g7h8i9j0/r-ab12/ou-ab12-11111111/"), "a", nil},
			{"an account in no organization", someone, "a", nil},
			{"the shared role of the pods", member(pod("team-b", "app"), unit), "a", nil},
			{"the shared role for replication", member(replicator.WithPolicy(""), unit), "a", nil},
		}},
		"Organization": {`organizationPath: ` + organization, "", []right{
			{"its root", member(someone, organization+"/r-ab12/"), "a", readWrite},
			{"any unit", member(someone, sibling), "a", readWrite},
			{"an organization with a longer ID", member(someone, organization+"6/r-ab12/"), "a", nil},
			{"an account in no organization", someone, "a", nil},
			{"the shared role of the pods", member(app, unit), "a", nil},
			{"a service that acts for a member", cloudTrail(partner, "any"), "a", nil},
		}},
		"OrganizationOfATenant": {`organizationPath: ` + organization, ownTenant, []right{
			{"the tenant's role for pods", member(podOfA, unit), "a", nil},
			{"the tenant's role for replication", member(role(home, "replication-of-a"), unit), "a", nil},
			{"the platform's role for pods", member(pod("team-b", "app"), unit), "a", nil},
			{"the platform's role for replication", member(replicator.WithPolicy(""), unit), "a", nil},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			provisioned(t, order(`access: [{level: ReadWrite, `+tc.grantee+`}]`, tc.settings)).checkRights(t, tc.rights)
		})
	}
}

// The grant to the organization leaves the pods' role out. That must not end a pod's own grant.
func TestPodBesideOrganization(t *testing.T) {
	b := provisioned(t, order(`access: [{organizationPath: `+organization+`, level: Read}, {serviceAccount: app, level: Write}]`))
	b.checkRights(t, []right{{"a pod has only its own level", member(pod("team-a", "app"), unit), "a", write}})
}
