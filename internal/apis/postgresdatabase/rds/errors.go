package rds

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/xr"
)

func (p *planner) addErrors() {
	objects := maps.Clone(p.own)
	for key, o := range p.found {
		// An object that cannot be deleted holds up its successor, or still lets a client in.
		awaitsInstance := p.found[keyInstance] != nil && xr.ContainsAny(o.Failure(), stillInUse...)
		if o.Terminating() && o.Metadata.Annotations[backend.AnnotationOrder] == p.order.ID() && !awaitsInstance {
			objects[key] = o
		}
	}
	for _, key := range sortedKeys(objects) {
		o := objects[key]
		if problemOf(key, o) == "" {
			continue
		}
		failure, ifNew := remedies.Explain(o, problemOf(key, o), p.name(key))
		if o.Terminating() && allowsNoSnapshot(o) {
			failure.Advice, failure.IsPassing = skipSnapshot(o), false
		} else if ifNew != "" && key == keyInstance && !wasRead(o) {
			failure.Advice += " " + ifNew
		}
		p.plan.Errors = append(p.plan.Errors, failure)
	}
}

// A group says one of these until its instance is gone.
var stillInUse = []string{
	"DependencyViolation", "InvalidDBSubnetGroupState", "InvalidDBParameterGroupState", "detaching RDS ENI",
}

const (
	instanceIsGone    = "RDS no longer has the instance"
	instanceIsRenamed = "someone has renamed the instance in RDS, and given its name to another"
	needsReplacement  = "requires replacing it"
)

// The provider names one of the fields that need a replacement, and chooses it at random.
var replacedField = regexp.MustCompile(`: cannot change the value of the argument .*`)

func problemOf(key string, o *xr.Object) string {
	switch {
	case key == keyInstance && isGone(o):
		return instanceIsGone
	case key == keyInstance && wasRead(o) && strings.Contains(o.Failure(), alreadyExists):
		return instanceIsRenamed
	default:
		return replacedField.ReplaceAllString(o.Problem(), "")
	}
}

// isGone reports whether AWS has lost an instance. The old status stays. A provider that may not create it tries to
// update it from nothing. One that may create it sends the speed that it has read, which RDS refuses for a small disk.
func isGone(o *xr.Object) bool {
	failure := o.Failure()
	updatesNothing := strings.Contains(failure, needsReplacement) && strings.Contains(failure, `from "" to`)
	createsAgain := wasRead(o) && strings.Contains(failure, "create failed") && strings.Contains(failure, "specify IOPS")
	return updatesNothing || createsAgain
}

// allowsNoSnapshot reports whether RDS would refuse an instance's final snapshot, and so its deletion.
func allowsNoSnapshot(o *xr.Object) bool {
	return slices.Contains([]string{"failed", "incompatible-network", "incompatible-restore"}, o.Reported("status"))
}

// An order puts the field back for as long as it exists.
func skipSnapshot(o *xr.Object) string {
	return "RDS takes no final snapshot in this state, so a deletion hangs. To delete the instance without one, the platform team can run this " +
		"after the order is deleted: kubectl patch " + o.ForKubectl() + ` --type merge -p '{"spec":{"forProvider":{"skipFinalSnapshot":true}}}'`
}
