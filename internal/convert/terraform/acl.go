package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

type grant struct{ grantee, permission string }

type aclResource struct {
	Canned string `json:"acl"`
	Policy Block[struct {
		Owner  Block[grantee] `json:"owner"`
		Grants []struct {
			Grantee    Block[grantee] `json:"grantee"`
			Permission string         `json:"permission"`
		} `json:"grant"`
	}] `json:"access_control_policy"`
}

type grantee struct {
	ID    string `json:"id"`
	URI   string `json:"uri"`
	Email string `json:"email_address"`
}

func (a aclResource) describe() []string {
	var grants []grant
	for _, g := range a.Policy.Get().Grants {
		who := g.Grantee.Get()
		grants = append(grants, grant{cmp.Or(who.URI, who.ID, who.Email), g.Permission})
	}
	return describeACL(a.Canned, a.Policy.Get().Owner.Get().ID, grants)
}

// cloudFrontLogs is the account that delivers CloudFront's standard logs.
const cloudFrontLogs = "c4c1ede66af53448b93c283ce9448c4ba468c9432aa01d700d3878632f77d2d0"

// describeACL words what an ACL gives to others. If the owner is not known, it is the
// only account with full control, unless that is one of AWS's.
func describeACL(canned, owner string, grants []grant) []string {
	full := slices.DeleteFunc(slices.Clone(grants),
		func(g grant) bool { return g.permission != "FULL_CONTROL" || strings.Contains(g.grantee, "/") })
	if owner == "" && len(full) == 1 && full[0].grantee != cloudFrontLogs {
		owner = full[0].grantee
	}
	var words []string
	for _, g := range grants {
		if g.grantee != owner {
			words = append(words, g.permission+" for "+path.Base(g.grantee))
		}
	}
	if len(words) == 0 && canned != "" && canned != "private" {
		return []string{canned}
	}
	slices.Sort(words)
	return words
}
