package review

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/change"
)

var verbs = map[order.Level]string{order.Read: "read", order.Write: "write", order.ReadWrite: "read, write and delete"}

// Grants compares who may do what.
func (c *Comparison) Grants(old, now []policy.Granted) {
	byName := func(a, b policy.Granted) int {
		return cmp.Or(strings.Compare(nameOf(a.Grantee), nameOf(b.Grantee)), strings.Compare(a.Prefix, b.Prefix))
	}
	removed := slices.SortedFunc(slices.Values(change.OnlyIn(old, now)), byName)
	added := slices.SortedFunc(slices.Values(change.OnlyIn(now, old)), byName)
	for _, g := range added {
		risk := change.WidensAccess.If(!slices.ContainsFunc(old, func(was policy.Granted) bool { return includes(was, g) }))
		// A grant replaces one of its prefix, or else any other of its grantee.
		i := slices.IndexFunc(removed,
			func(was policy.Granted) bool { return was.Grantee == g.Grantee && was.Prefix == g.Prefix })
		if i < 0 {
			i = slices.IndexFunc(removed, func(was policy.Granted) bool {
				return was.Grantee == g.Grantee &&
					!slices.ContainsFunc(added, func(other policy.Granted) bool { return byName(was, other) == 0 })
			})
		}
		if i < 0 {
			c.Addf(risk, "%s can %s.", nameOf(g.Grantee), rightOf(g))
			continue
		}
		c.replacedGrant(risk, removed[i], g)
		removed = slices.Delete(removed, i, i+1)
	}
	for _, g := range removed {
		c.Addf(change.NoRisk, "%s loses its grant to %s.", nameOf(g.Grantee), rightOf(g))
	}
}

// gains has what each level has beyond its basic actions.
var gains = map[order.Level]string{
	order.Read:      "get tags and attributes, list versions, restore from an archive and get the location",
	order.Write:     "tag objects and get the location",
	order.ReadWrite: "get, set and remove tags, get attributes, list versions, restore from an archive and get the location",
}

func (c *Comparison) replacedGrant(risk change.Risk, was, is policy.Granted) {
	name := nameOf(is.Grantee)
	switch {
	case rightOf(was) != rightOf(is):
		c.Addf(risk, "%s can %s. Before, it could %s.", name, rightOf(is), rightOf(was))
	case was.IsBasic && !is.IsBasic:
		c.Addf(change.WidensAccess, "%s can also %s.", name, gains[is.Level])
	case is.IsBasic && !was.IsBasic:
		c.Addf(change.NoRisk, "%s can no longer %s.", name, gains[is.Level])
	}
	if was.Through != is.Through {
		c.Addf(change.WidensAccess, "%s gets in through %s. Before, that was %s.", name, is.Through, was.Through)
	}
}

// includes reports whether one grant allows all that another does.
func includes(wide, g policy.Granted) bool {
	coversLevel := wide.Level == g.Level || wide.Level == order.ReadWrite
	coversActions := g.IsBasic || !wide.IsBasic
	coversPrefix := strings.HasPrefix(g.Prefix, wide.Prefix)
	if g.Grantee.Service != "" && g.Level != order.Read {
		coversPrefix = wide.Prefix == g.Prefix
	}
	return wide.Grantee == g.Grantee && coversLevel && coversActions && coversPrefix
}

func rightOf(g policy.Granted) string {
	switch {
	case g.Grantee.Service == "" || g.Level == order.Read:
		return verbs[g.Level] + " " + ObjectsUnder(g.Prefix)
	case g.Prefix == "":
		return "write logs"
	default:
		return "write logs under " + strconv.Quote(g.Prefix)
	}
}

func nameOf(g order.Grantee) string {
	switch {
	case g.ServiceAccount != "":
		return "The service account " + g.Namespace + "/" + g.ServiceAccount
	case g.RoleARN != "":
		return "The role " + g.RoleARN
	case g.UserARN != "":
		return "The user " + g.UserARN
	case g.OrganizationPath != "":
		return "Every account in " + g.OrganizationPath
	case g.Service == order.S3AccessLogs:
		return string(g.Service) + " for " + g.SourceARN + " in the account " + g.Account
	case g.Service != "":
		return string(g.Service) + " for " + g.SourceARN
	default:
		return "The whole account " + g.Account
	}
}
