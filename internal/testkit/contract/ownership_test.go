package contract

import (
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// Crossplane's apply would take over any object that has no controller.
func TestAForeignObjectIsNotTakenOver(t *testing.T) {
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		twin := p.newTrial(t)
		running(protect)(twin)
		for key, id := range twin.c.Refs(twin.id) {
			own := twin.c.Objects[id]
			if p.namesPartsAfterData && isManaged(own) && key != p.dataKey {
				continue
			}
			theirs := pbstruct.SetObject(nil, pbstruct.Encode(map[string]string{
				"namespace": pbstruct.Text(own, "metadata", "namespace"), "name": pbstruct.Text(own, "metadata", "name"),
			}), "metadata")
			theirs.Fields["apiVersion"], theirs.Fields["kind"] = pbstruct.At(own, "apiVersion"), pbstruct.At(own, "kind")

			p.try(t, key, func(x *trial) {
				do(create(""), protect)(x)
				if !x.c.Add(theirs) {
					// The order makes the namespace first.
					if x.c.Step(); !x.c.Add(theirs) {
						x.Fatalf("cannot create %s", id)
					}
				}
				uid := uidOf(x.c.Objects[id])
				do(settle, startUsing)(x)
				if now := x.c.Objects[id]; uidOf(now) != uid || kube.KeyOf(now) != "" || len(kube.Owners(now)) > 0 {
					x.failf("%s is taken over", id)
				} else if x.provisioned().Message == "" {
					x.failf("the order says nothing of %s", id)
				}
			})
		}
	})
}

// Crossplane deletes an observed object whose key the response lacks.
func TestDataUnderAnotherKeyIsNotDropped(t *testing.T) {
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		x := p.newTrial(t)
		running(release)(x)
		id := x.dataID()
		uid := uidOf(x.c.Objects[id])
		x.keepsData("afterwards", patch(id, `metadata: {annotations: {`+kube.AnnotationKey+`: old}}`), settle)
		if now := x.c.Objects[id]; !kube.IsLive(now) || uidOf(now) != uid {
			x.failf("%s is deleted", id)
		}
	})
}

func (x *trial) mustWait() {
	x.Helper()
	x.mustBe("Creating", "Configuring")
	if synced := kube.ConditionOf(x.c.Objects[x.id], "Synced"); synced.Status != "True" {
		x.failf("Crossplane fails: %s", synced.Message)
	}
}

func TestAnEarlierOrdersObjectIsWaitedFor(t *testing.T) {
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		p.try(t, "NotYetCollected", func(x *trial) {
			running(retain)(x)
			x.keepsData("of the new order", deleteOrder, create(""), retain, func(x *trial) {
				for range 3 {
					x.c.Reconcile(x.id)
					x.mustWait()
				}
			}, settle)
			x.mustBe("Available")
		})
		p.try(t, "Terminating", func(x *trial) {
			running(release)(x)
			id := x.dataID()
			do(pause, patch(id, `metadata: {finalizers: [example.com/wait]}`), deleteOrder, settle)(x)
			do(create(""), release, settle)(x)
			if kube.Controls(x.c.Objects[x.id], x.c.Objects[id]) {
				x.failf("the order has taken %s, which is being deleted", id)
			}
			// An order with several objects of data works without one of them.
			if p.loseData != nil {
				x.mustWait()
			}
			do(resume, settle, patch(id, `metadata: {finalizers: null}`), settle)(x)
			x.mustBe("Available")
			x.same("the order controls "+x.dataID(), true, slices.Contains(x.controlled(), x.dataID()))
		})
	})
}

// Deleting the faulty order would otherwise delete what an earlier one has left.
func TestAFaultyOrderAdoptsNothingThatItHasOnlyFound(t *testing.T) {
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		for cause, h := range faults {
			p.try(t, cause, func(x *trial) {
				do(running(retain), restore, deleteOrder, create(""), release)(x)
				x.keepsData("at the end", func(x *trial) {
					end := h.begin(x)
					settle(x)
					x.mustBe(h.reason)
					adopted := slices.DeleteFunc(x.controlled(), func(id string) bool {
						isStopped := isManaged(x.c.Objects[id]) && !acts(x.c.Objects[id])
						return isStopped && p.mayBeACopy(cause)
					})
					x.same("the objects that the order controls", []string{}, adopted)
					do(retain, end, settle)(x)
					x.mustBe("Available")
				})
			})
		}
	})
}

// checkCopy lets a copy try all that a team could, and requires that it changes nothing outside its cluster.
func checkCopy(words string) step { return func(x *trial) { x.checkCopy(words) } }

func (x *trial) checkCopy(words string) {
	x.Helper()
	before, namespace := x.describeOutside(), strings.Split(x.id, "/")[1]
	check := func(x *trial) {
		for _, id := range x.c.IDs("") {
			if strings.Contains(id, "/"+namespace+"/") && acts(x.c.Objects[id]) && !x.Failed() {
				x.failf("the copy's %s acts", id)
			}
		}
	}
	x.keepsData("beside the copy",
		func(x *trial) { x.c.Step() }, check, settle, func(x *trial) { x.says(words) },
		release, edit, settle, check,
		func(x *trial) { x.same("the copy is provisioned", "False", x.provisioned().Status) },
		deleteOrder, settle, remove("Namespace//"+namespace), settle,
	)
	x.same("what is outside the cluster", before, x.describeOutside())
}

// copyToOtherNamespace restores all of the order's namespace into another, and goes on with the copy.
func copyToOtherNamespace(x *trial) {
	from := "/" + x.namespace() + "/"
	x.c.AddNamespace("copy")
	for _, id := range x.c.IDs("") {
		if strings.Contains(id, from) && !strings.HasPrefix(id, "ProviderConfigUsage/") {
			x.c.Add(pbstruct.SetText(kube.Restored(x.c.Objects[id]), "copy", "metadata", "namespace"))
		}
	}
	x.id = strings.Replace(x.id, from, "/copy/", 1)
}

// drill restores the cluster as another installation.
func drill(x *trial) {
	do(restore, patch(x.installationIn, `data: {installation: drill-x9f3b}`))(x)
}

func TestACopyInAnotherNamespaceDoesNotAct(t *testing.T) {
	each(t, isNamespaced, func(t *testing.T, p *pair) {
		t.Helper()
		x := p.newTrial(t)
		do(running(release), copyToOtherNamespace, checkCopy("copy"))(x)
		x.id = p.order.ID
		x.mustBe("Available")
	})
}

func TestADrillDoesNotAct(t *testing.T) {
	each(t, func(p *pair) bool { return p.installationIn != "" }, func(t *testing.T, p *pair) {
		t.Helper()
		p.try(t, "SoundOrder", do(running(release), drill, checkCopy("installation")))
		for cause, h := range faults {
			p.try(t, cause, do(running(release), drill, h.step, checkCopy("")))
		}
		p.try(t, "WasTheOriginal", func(x *trial) {
			do(running(release), drill, settle, patch(x.installationIn, `data: {`+installation+`}`), settle)(x)
			x.mustBe("Available")
		})
	})
}

// Only the bucket's order can tell a drill from a recovery.
func TestRestoredJobsWaitForTheirBucket(t *testing.T) {
	each(t, func(p *pair) bool { return p.bucketOrder != "" }, func(t *testing.T, p *pair) {
		t.Helper()
		const shared = "ObjectBucket/shop/shared"
		named := do(spec("bucket: shared, costCenter: null"), func(x *trial) {
			x.c.Create(`{` + group + `, kind: ObjectBucket, metadata: {namespace: shop, name: shared},
  spec: {costCenter: "4711", retainOnDelete: true, access: [{serviceAccount: nightly-backup, level: ReadWrite}]}}`)
		})
		cronJobActs := func(x *trial) bool { return acts(x.c.Objects[x.c.IDs("CronJob/")[0]]) }
		for name, tc := range map[string]struct {
			first  step
			bucket string
		}{"OwnBucket": {nothing, p.bucketOrder}, "NamedBucket": {named, shared}} {
			p.try(t, name, func(x *trial) {
				do(running(tc.first), restore, patch(tc.bucket, `metadata: {annotations: {crossplane.io/paused: "true"}}`))(x)
				x.c.Reconcile(x.id)
				x.same("the CronJob acts after the first pass", false, cronJobActs(x))
				settle(x)
				x.same("the CronJob acts before the bucket is provisioned", false, cronJobActs(x))

				do(patch(tc.bucket, `metadata: {annotations: {crossplane.io/paused: null}}`), settle)(x)
				x.mustBe("Available")
				x.same("the CronJob acts at the end", true, cronJobActs(x))
			})
		}
		p.try(t, "OnHold", func(x *trial) {
			do(running(), restore, faults["FaultySettings"].step, settle)(x)
			x.same("the CronJob acts once the bucket is provisioned", true, cronJobActs(x))
			x.same("Ready", true, x.isReady())
		})
		p.try(t, "NamedBucketInADrill", do(running(named), drill, checkCopy("installation")))
	})
}
