package contract

import (
	"maps"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// withoutProviderConfig returns the step that creates it again.
func withoutProviderConfig(x *trial) step {
	config := x.c.Objects[x.c.IDs("ClusterProviderConfig/")[0]]
	x.c.Delete(kube.IDOf(config))
	do(create(""), settle, startUsing)(x)
	return func(x *trial) { x.c.Put(config) }
}

func TestANewFaultyOrderGetsNothing(t *testing.T) {
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		for cause, h := range faults {
			p.try(t, cause, func(x *trial) {
				create("")(x)
				end := h.begin(x)
				settle(x)
				x.mustBe(h.reason)
				x.same("fatal", true, x.isFatal())
				x.same("Ready", false, x.isReady())
				x.same("its objects", []string{}, x.controlled())
				do(end, settle)(x)
				x.mustBe("Available")
			})
		}
	})
}

func TestAMissingProviderConfigIsAProviderError(t *testing.T) {
	each(t, func(p *pair) bool { return p.usesProvider }, func(t *testing.T, p *pair) {
		t.Helper()
		x := p.newTrial(t)
		fix := withoutProviderConfig(x)
		x.mustBe("ProviderError")
		x.says("ClusterProviderConfig")
		x.same("Stalled", "True", kube.ConditionOf(x.c.Objects[x.id], "Stalled").Status)
		do(fix, settle)(x)
		x.mustBe("Available")
	})
}

func TestCostCenters(t *testing.T) {
	const listed, other = `costCenters: ["1000", "4711"]`, `costCenters: ["1000"]`
	each(t, func(p *pair) bool { return p.hasCostCenter }, func(t *testing.T, p *pair) {
		t.Helper()
		for name, tc := range map[string]struct{ settings, reason string }{
			"Listed":             {listed, "Available"},
			"NotListed":          {other, "InvalidOrder"},
			"ListedForTenant":    {other + `, tenants: [{namespaces: ["sh*"], ` + listed + `}]`, "Available"},
			"NotListedForTenant": {listed + `, tenants: [{namespaces: ["sh*"], ` + other + `}]`, "InvalidOrder"},
			"AnotherTenant":      {`tenants: [{namespaces: [web], ` + other + `}]`, "Available"},
		} {
			p.try(t, name, func(x *trial) {
				do(platform(tc.settings), create(""), settle)(x)
				x.mustBe(tc.reason)
				if tc.reason != "Available" {
					x.says("spec.costCenter")
					x.same("its objects", []string{}, x.controlled())
				}
			})
		}
	})
}

// Only render has no Namespace for an order. In a cluster, Crossplane's cache may lack one for a moment.
func TestAMissingNamespaceAnswerSwitchesNothingOff(t *testing.T) {
	each(t, isNamespaced, func(t *testing.T, p *pair) {
		t.Helper()
		all := p.allSituations()
		maps.DeleteFunc(all, func(name string, _ situation) bool { return strings.Contains(name, "/") })
		all["Outage"] = situation{steps: do(running(), p.outage, settle)}
		all["NoRetentionYet"] = situation{steps: do(running(release), retain)}
		all["New"] = situation{steps: do(create(""), func(x *trial) { x.c.Step() })}
		for name, s := range all {
			// Both get there in the same way. Only then does the answer go missing.
			sighted := p.newTrial(t)
			do(s.steps, settle)(sighted)
			p.try(t, name, func(x *trial) {
				do(s.steps, hideNamespaces, settle)(x)
				// A provider that cannot ask AWS does not make the data unusable, and on hold Ready says only that.
				staysUsable := name == "Denied" || name == "Throttled"
				x.isNoBolderThan(sighted, staysUsable)
				if x.onDelete() == "Retain" {
					do(resumeIfPaused, checkOnDelete)(x)
				}
			})
		}
	})
}

func resumeIfPaused(x *trial) {
	if x.resume != nil {
		x.resume()
	}
}

func hideNamespaces(x *trial) {
	x.intercept(func(req *fnv1.RunFunctionRequest, fn subject.Func) *fnv1.RunFunctionResponse {
		answers := maps.Clone(req.GetRequiredResources())
		for name, found := range answers {
			if items := found.GetItems(); len(items) > 0 && pbstruct.Text(items[0].GetResource(), "kind") == "Namespace" {
				answers[name] = &fnv1.Resources{}
			}
		}
		return fn(withAnswers(req, answers))
	})
}

func (x *trial) isNoBolderThan(other *trial, staysUsable bool) {
	x.Helper()
	if x.provisioned().Status == "True" && other.provisioned().Status != "True" {
		x.failf("the order is provisioned, and should say %s", other.provisioned().Reason)
	}
	if x.isReady() && !other.isReady() && !staysUsable {
		x.failf("the order is Ready, and should not be")
	}
	theirs := other.objects()
	for id, o := range x.objects() {
		switch {
		case theirs[id] == nil:
			x.failf("%s is composed, and should not be", id)
		case acts(o) && !acts(theirs[id]):
			x.failf("%s acts, and should not", id)
		case hasKeeper(theirs[id]) && !hasKeeper(o) && other.provisioned().Status == x.provisioned().Status:
			x.failf("%s has no second owner", id)
		}
	}
}
