package contract

import (
	"runtime/debug"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/scenario"
)

func TestMain(m *testing.M) {
	// The heap is tiny, so the collector would run all the time.
	debug.SetGCPercent(400)
	m.Run()
}

type step = func(*trial)

// A pair describes one API on one backend. Its strings are YAML fields of the spec or of the settings.
// A check leaves a pair out only if the pair lacks what the check is about.
type pair struct {
	name  string
	order scenario.Order
	// start makes the cluster, with all that the order needs.
	start step
	// use does what a team does once the order is available. It may be nil.
	use step

	// orderFault and settingsFault each put the order on hold.
	orderFault, settingsFault fault
	// edit changes the order's objects, and protects nothing.
	edit string
	// newDefaults are settings under which a new order would get other names, or another place.
	newDefaults string

	// dataKey is the resource key of the object that holds the data.
	dataKey string
	// data returns a word for each bucket, database or volume. It is another word for one that is made again.
	data func(*trial) []string
	// loseData destroys it behind the order's back. It is nil if the data is only a copy of something else.
	loseData step
	// dataComesFirst is set if a restore must bring that object before any other.
	dataComesFirst bool

	// namesPartsAfterData is set if each managed resource is one setting of the bucket, and has the bucket's
	// name. A second object for a setting would undo the first, so the order takes one that has no controller.
	namesPartsAfterData bool
	// foundByPlan has the keys of objects without data that only a plan looks for, once their references are lost.
	foundByPlan []string

	// alwaysRetains is set for an API with no retainOnDelete, and hasProtection for one with deletionProtection.
	alwaysRetains, hasProtection bool
	// hasCostCenter is set if the sound order has the cost center 4711.
	hasCostCenter bool
	// purge makes the order's deletion delete a full bucket. It is nil for an API without forceDestroy.
	purge step

	// outside describes all that exists outside the cluster. It is nil if a pair keeps nothing there.
	outside func(*trial) any
	// installationIn is the ID of the settings that name the installation, if the pair has such a setting.
	installationIn string
	// usesProvider is set if the order leads to managed resources.
	usesProvider bool
	// bucketOrder is the ID of the ObjectBucket that the order's Jobs write to, if it has Jobs.
	bucketOrder string

	// obstacle keeps a new order from ever working.
	obstacle step
	// outage makes a working order unusable. Unless it is nil, recovery ends that without Crossplane's help.
	outage, recovery step
	// breakage leaves an order that once worked unready, and without a hold. It may be nil.
	breakage step
	// shrinks each make the plan do without an object. There are none if every object stays for life.
	shrinks map[string]step
	// situations are those that only this pair can be in.
	situations map[string]situation
}

type fault struct{ cause, fix string }

func (p *pair) namespace() string { return strings.Split(p.order.ID, "/")[1] }

// mayBeACopy reports whether a restored order cannot tell its installation. It then stops
// all that it finds, and must stay deletable: its deletion changes nothing outside the cluster.
func (p *pair) mayBeACopy(cause string) bool {
	return cause == "MissingSettings" && p.installationIn == p.order.Settings
}

// each runs a check for every pair that has what the check is about.
func each(t *testing.T, has func(*pair) bool, check func(*testing.T, *pair)) {
	t.Helper()
	t.Parallel()
	for _, p := range pairs {
		if has(p) {
			t.Run(p.name, func(t *testing.T) {
				t.Parallel()
				check(t, p)
			})
		}
	}
}

func every(*pair) bool { return true }

func isNamespaced(p *pair) bool { return p.namespace() != "" }

// try runs a check on a new cluster.
func (p *pair) try(t *testing.T, name string, check step) {
	t.Helper()
	t.Run(name, func(t *testing.T) { check(p.newTrial(t)) })
}

func (p *pair) newTrial(t *testing.T) *trial {
	t.Helper()
	x := &trial{pair: p, T: t, id: p.order.ID}
	p.start(x)
	return x
}
