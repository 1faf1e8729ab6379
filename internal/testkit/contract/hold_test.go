package contract

import (
	"maps"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// accidents happen just before a hold begins.
var accidents = map[string]step{
	"Plain": nothing, "ReferencesLost": loseRefs, "Restored": restore, "RestoredFromGit": do(restore, loseRefs),
}

// holds are the faults, and a Crossplane that answers no look-up.
func holds() map[string]hold {
	all := maps.Clone(faults)
	all["PendingLookups"] = hold{"Creating", func(x *trial) step {
		isPending := true
		x.intercept(func(req *fnv1.RunFunctionRequest, fn subject.Func) *fnv1.RunFunctionResponse {
			if isPending {
				req = withAnswers(req, nil)
			}
			return fn(req)
		})
		return func(*trial) { isPending = false }
	}}
	return all
}

// loosened returns how an object is less safe than it was, or has changed in another way, or "".
func loosened(was, now *structpb.Struct) string {
	switch {
	case !kube.IsLive(now):
		return "is dropped"
	case hasKeeper(was) && !hasKeeper(now):
		return "loses its second owner"
	case acts(now) && !acts(was):
		return "starts to act"
	case isManaged(was) && simulator.May(now, "Delete") && !simulator.May(was, "Delete"):
		return "gets the policy Delete"
	}
	if diff := cmp.Diff(contentOf(was), contentOf(now), protocmp.Transform()); diff != "" {
		return "changes: -before, +after:\n" + diff
	}
	return ""
}

func hasKeeper(o *structpb.Struct) bool {
	return slices.ContainsFunc(kube.Owners(o), func(owner *structpb.Struct) bool { return !pbstruct.IsTrue(owner, "controller") })
}

// notContent is what a hold may tighten, and what others write.
var notContent = kube.YAML(`{metadata: null, status: null, spec: {managementPolicies: null, suspend: null, crossplane: null}}`)

func contentOf(o *structpb.Struct) map[string]any { return kube.Merge(o, notContent).AsMap() }

// On hold, an order asks for every unsafe thing at once, and gets none of it.
func TestAHoldDropsAndLoosensNothing(t *testing.T) {
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		for cause, h := range holds() {
			for name, accident := range accidents {
				p.try(t, cause+"/"+name, func(x *trial) { x.checkHold(cause, h, name, accident) })
			}
		}
	})
}

func (x *trial) checkHold(cause string, h hold, name string, accident step) {
	running(retain, protect)(x)
	ids := slices.Sorted(maps.Keys(x.objects()))
	accident(x)
	before := maps.Clone(x.c.Objects)
	x.keepsData("on hold", h.step, release, edit, settle)

	isRestored := strings.HasPrefix(name, "Restored")
	for _, id := range ids {
		if strings.HasPrefix(id, "Usage/") && isRestored && x.mayBeACopy(cause) {
			continue
		}
		if isRestored && cnpg.Life(before[id]) != cnpg.Life(x.c.Objects[id]) {
			// A restored Cluster may be a copy, so it stops writing to the archive.
			before[id] = kube.Merge(before[id], kube.YAML(`spec: {plugins: []}`))
		}
		if how := loosened(before[id], x.c.Objects[id]); how != "" {
			x.failf("%s %s", id, how)
		} else if uidOf(before[id]) != uidOf(x.c.Objects[id]) {
			x.failf("%s is replaced", id)
		}
	}
	for id := range x.objects() {
		if before[id] == nil {
			x.failf("%s is new", id)
		}
	}
	// A restored object can get its second owner only with an answer. Crossplane applies no response without one.
	if cause != "PendingLookups" || !isRestored {
		x.keepsData("after the order's deletion", deleteOrder, settle)
	}
}

// Crossplane forgets an object that a response leaves out, even if it does not delete it.
func TestAHoldSendsEveryObject(t *testing.T) {
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		for cause, h := range faults {
			for _, name := range []string{"Plain", "ReferencesLost", "Restored"} {
				p.try(t, cause+"/"+name, func(x *trial) {
					running(retain, protect)(x)
					refs := x.c.Refs(x.id)
					accidents[name](x)
					end := h.begin(x)
					settle(x)
					x.mustBe(h.reason)
					x.says("on hold")
					x.same("fatal", false, x.isFatal())
					held := x.c.Refs(x.id)
					for key, id := range refs {
						mayBeUnsent := name == "ReferencesLost" && slices.Contains(p.foundByPlan, key)
						if mayBeUnsent && kube.IsLive(x.c.Objects[id]) {
							held[key] = id
						}
					}
					x.same("the references", refs, held)
					do(end, settle)(x)
					x.same("the references after the hold", refs, x.c.Refs(x.id))
				})
			}
		}
	})
}

func TestOneMissingAnswerLoosensNothing(t *testing.T) {
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		x := p.newTrial(t)
		do(running(retain, protect), release, edit)(x)
		x.c.Restart()
		asked := x.c.Ask(x.id).GetRequirements().GetResources()
		req := x.c.LastRequest
		for name := range asked {
			answers := maps.Clone(req.GetRequiredResources())
			delete(answers, name)
			sent := x.c.Function(withAnswers(req, answers)).GetDesired().GetResources()
			for key, seen := range req.GetObserved().GetResources() {
				was, now := seen.GetResource(), sent[key].GetResource()
				if now != nil {
					// A manifest leaves out what others have written.
					now = pbstruct.Set(kube.Merge(was, now), pbstruct.At(now, "metadata"), "metadata")
				}
				if how := loosened(was, now); how != "" {
					x.Errorf("without the answer to %s, %s %s", name, key, how)
				}
			}
		}
	})
}

func TestProtectionGetsThroughAHold(t *testing.T) {
	each(t, func(p *pair) bool { return !p.alwaysRetains }, func(t *testing.T, p *pair) {
		t.Helper()
		for cause, h := range faults {
			for _, name := range []string{"Plain", "ReferencesLost", "Restored"} {
				held := do(running(release), accidents[name], h.step, settle)
				p.try(t, "Retention/"+cause+"/"+name, func(x *trial) {
					do(held, retain, settle)(x)
					x.same("onDelete", "Retain", x.onDelete())
					x.keepsData("after the order's deletion", deleteOrder, settle)
				})
				if isPossibleCopy := name == "Restored" && p.mayBeACopy(cause); p.hasProtection && !isPossibleCopy {
					p.try(t, "Protection/"+cause+"/"+name, func(x *trial) {
						do(held, protect, settle)(x)
						x.same("a Usage refuses the order's deletion", true, x.isProtected())
						x.keepsData("after the order's deletion", deleteOrder, settle)
					})
				}
			}
		}
	})
}

func (x *trial) isProtected() bool {
	return slices.ContainsFunc(liveIDs(x, "Usage/"), func(id string) bool {
		of := pbstruct.Object(x.c.Objects[id], "spec", "of")
		return x.id == pbstruct.Text(of, "kind")+"/"+x.namespace()+"/"+pbstruct.Text(of, "resourceRef", "name")
	})
}

func TestAnEditTakesEffectAfterTheHold(t *testing.T) {
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		for cause, h := range faults {
			p.try(t, cause, func(x *trial) {
				running()(x)
				before, end := x.objects(), h.begin(x)
				x.keepsData("after the hold", edit, settle, end, settle)
				x.mustBe("Available")
				isSame := func(a, b *structpb.Struct) bool { return cmp.Equal(contentOf(a), contentOf(b)) }
				if maps.EqualFunc(before, x.objects(), isSame) {
					x.failf("the edit has changed no object")
				}
			})
		}
	})
}

func TestReadyIsComputedAfreshOnHold(t *testing.T) {
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		for cause, h := range faults {
			p.try(t, cause+"/WasUnreadyForAMoment", func(x *trial) {
				do(running(), h.step, settle)(x)
				x.same("Ready at first", true, x.isReady())
				x.c.Put(kube.WithCondition(x.c.Objects[x.id], kube.Condition{Type: "Ready", Status: "False"}, x.c.Now))
				settle(x)
				x.same("Ready afterwards", true, x.isReady())
			})
			p.try(t, cause+"/Outage", func(x *trial) {
				do(running(), h.step, settle, p.outage, settle)(x)
				x.same("Ready in the outage", false, x.isReady())
				if p.recovery != nil {
					do(p.recovery, settle)(x)
					x.same("Ready after it", true, x.isReady())
				}
			})
			p.try(t, cause+"/NeverWorked", func(x *trial) {
				do(p.obstacle, create(""), settle)(x)
				x.same("Ready before the hold", false, x.isReady())
				do(h.step, settle)(x)
				x.same("Ready on hold", false, x.isReady())
			})
		}
	})
}

func TestAHoldMakesNoBrokenOrderReady(t *testing.T) {
	each(t, func(p *pair) bool { return p.breakage != nil }, func(t *testing.T, p *pair) {
		t.Helper()
		x := p.newTrial(t)
		do(running(), p.breakage)(x)
		x.same("Ready before the hold", false, x.isReady())
		do(faults["FaultySettings"].step, settle)(x)
		x.same("Ready on hold", false, x.isReady())
	})
}

// A hold composes nothing new, so an order that was cut short lacks objects for as long as it lasts.
func TestAHalfMadeOrderDoesNotBecomeReadyOnHold(t *testing.T) {
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		whole := p.newTrial(t)
		do(create(""), settle)(whole)
		for rounds := 1; ; rounds++ {
			x := p.newTrial(t)
			create("")(x)
			for range rounds {
				x.c.Step()
			}
			if x.isReady() || len(x.objects()) >= len(whole.objects()) {
				return
			}
			if do(faults["FaultyOrder"].step, settle)(x); x.isReady() {
				x.failf("Ready on hold, with only %v", slices.Sorted(maps.Keys(x.objects())))
			}
		}
	})
}
