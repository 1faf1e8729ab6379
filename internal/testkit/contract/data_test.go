package contract

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

func TestAnAccidentLosesNoData(t *testing.T) {
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		all := maps.Clone(accidents)
		all["NewDefaults"] = platform(p.newDefaults)
		all["StatusLost"] = patch(p.order.ID, "status: null")
		for name, accident := range all {
			p.try(t, name, func(x *trial) {
				running(release)(x)
				ids := x.controlled()
				x.keepsData("afterwards", accident, settle)
				x.mustBe("Available")
				x.same("the order's objects", ids, x.controlled())
			})
		}
	})
}

func TestNoSecondIsMadeForAnObjectThatIsLate(t *testing.T) {
	each(t, func(p *pair) bool { return !p.dataComesFirst }, func(t *testing.T, p *pair) {
		t.Helper()
		x := p.newTrial(t)
		do(running(retain), restore)(x)
		late := x.c.Objects[x.dataID()]
		x.keepsData("while the object is on its way", func(x *trial) { x.c.Remove(kube.IDOf(late)) }, settle)
		x.keepsData("when it has come", func(x *trial) { x.c.Add(late) }, settle)
		x.mustBe("Available")
	})
}

func TestNothingStartsEmptyInSilence(t *testing.T) {
	each(t, func(p *pair) bool { return p.loseData != nil }, func(t *testing.T, p *pair) {
		t.Helper()
		for name, retention := range map[string]step{"Retained": retain, "NotRetained": release} {
			p.try(t, name, func(x *trial) {
				running(retention)(x)
				before := x.provisioned()
				do(p.loseData, settle, settle)(x)
				if now := x.provisioned(); now.Reason == before.Reason && now.Message == before.Message {
					x.failf("the data was lost, and the order says nothing of it")
				}
			})
		}
	})
}

// checkOnDelete deletes the order, and compares what happens with what it has said.
func checkOnDelete(x *trial) {
	x.Helper()
	said, before := x.onDelete(), x.data(x)
	if x.alwaysRetains {
		said = cmp.Or(said, "Retain")
	}
	do(deleteOrder, settle, settle)(x)
	switch after := x.data(x); said {
	case "Retain":
		lost := slices.DeleteFunc(before, func(data string) bool { return slices.Contains(after, data) })
		x.same("onDelete said Retain, and the lost data", []string{}, lost)
	case "Delete", "Purge":
		x.same("onDelete said "+said+", and the data", []string{}, after)
	default:
		x.Errorf("onDelete is %q", said)
	}
}

func TestOnDeleteTellsWhatDeletionDoes(t *testing.T) {
	onePass := func(x *trial) { x.c.Reconcile(x.id) }
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		all := map[string]step{
			"Default":        running(),
			"Retained":       running(retain),
			"NotRetained":    running(release),
			"JustReleased":   do(running(retain), release, onePass),
			"RetainedLater":  do(running(release), retain, settle),
			"JustRestored":   do(running(retain), restore, onePass),
			"RestoredLoose":  do(running(release), restore, settle),
			"ReferencesLost": do(running(retain), loseRefs, onePass),
		}
		for cause, h := range faults {
			all[cause] = do(running(release), h.step, settle)
			all[cause+"/Released"] = do(running(retain), h.step, release, settle)
			all[cause+"/Restored"] = do(running(release), restore, h.step, settle)
		}
		if p.purge != nil {
			all["Purge"] = do(running(release), p.purge, settle, func(x *trial) { x.same("onDelete", "Purge", x.onDelete()) })
		}
		for name, history := range all {
			p.try(t, name, do(history, checkOnDelete))
		}
		if !p.alwaysRetains {
			p.try(t, "FollowsTheOrder", func(x *trial) {
				running(retain)(x)
				x.same("onDelete with retention", "Retain", x.onDelete())
				do(release, settle)(x)
				x.same("onDelete without it", "Delete", x.onDelete())
			})
		}
	})
}

// Crossplane deletes only what an order controls, and a restored object has no controller.
func TestAnUnwantedObjectIsDeleted(t *testing.T) {
	each(t, func(p *pair) bool { return len(p.shrinks) > 0 }, func(t *testing.T, p *pair) {
		t.Helper()
		for name, shrink := range p.shrinks {
			twin := p.newTrial(t)
			running(protect, retain)(twin)
			before := twin.objects()
			do(shrink, settle)(twin)
			unwanted := slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(id string) bool { return twin.c.Objects[id] != nil })
			if len(unwanted) == 0 {
				t.Errorf("%s deletes no object", name)
			}
			p.try(t, name+"/Restored", func(x *trial) {
				running(protect, retain)(x)
				x.keepsData("afterwards", restore, shrink, settle)
				x.mustBe("Available")
				for _, id := range unwanted {
					if x.c.Objects[id] != nil {
						x.failf("%s is left behind", id)
					}
				}
			})
		}
	})
}
