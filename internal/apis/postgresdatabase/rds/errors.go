package rds

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/xr"
)

const maxErrors = 3

// providerErrors explains the failures of the order's objects. In an outage they all fail alike, so each advice is given once.
func (p *planner) providerErrors() (sentences []string) {
	objects := backend.Objects{}
	for key, o := range p.found {
		// An object that cannot be deleted holds up its successor, or still lets a client in.
		if o.Terminating() && o.Metadata.Annotations[backend.AnnotationOrder] == p.order.ID() && (p.found[keyInstance] == nil || !containsAny(o.Failure(), stillInUse)) {
			objects[key] = o
		}
	}
	maps.Copy(objects, p.own)

	failed := 0
	for _, key := range sortedKeys(objects) {
		o := objects[key]
		failure := p.failureOf(key, o)
		if failure == "" {
			continue
		}
		if failed++; failed > maxErrors {
			continue
		}
		sentences = append(sentences, fmt.Sprintf("%s %s: %s.", o.Kind, o.Metadata.Name, xr.StableError(failure)))
		if advice := adviceFor(failure, o, p.name(key)); advice != "" && !slices.Contains(sentences, advice) {
			sentences = append(sentences, advice)
		}
	}
	if failed > maxErrors {
		sentences = append(sentences, fmt.Sprintf("%d more resources report errors.", failed-maxErrors))
	}
	return sentences
}

// A group says one of these until its instance is gone.
var stillInUse = []string{"DependencyViolation", "InvalidDBSubnetGroupState", "InvalidDBParameterGroupState", "detaching RDS ENI"}

const (
	instanceIsGone    = "RDS no longer has the instance"
	instanceIsRenamed = "someone has renamed the instance in RDS, and given its name to another"
	needsReplacement  = "requires replacing it"
)

// The provider names one of the fields that need a replacement, and chooses it at random.
var replacedField = regexp.MustCompile(`: cannot change the value of the argument .*`)

func (p *planner) failureOf(key string, o *xr.Object) string {
	switch missing := p.missingConfigs.Failure(o); {
	case missing != "":
		return missing
	case key == keyInstance && isGone(o):
		return instanceIsGone
	case key == keyInstance && wasRead(o) && strings.Contains(o.Failure(), alreadyExists):
		return instanceIsRenamed
	default:
		return replacedField.ReplaceAllString(o.Failure(), "")
	}
}

// isGone reports whether AWS has lost an instance. The old status stays. A provider that may not create it tries
// to update it from nothing. One that may create it sends the speed that it has read, which RDS refuses for a small disk.
func isGone(o *xr.Object) bool {
	failure := o.Failure()
	return strings.Contains(failure, needsReplacement) && strings.Contains(failure, `from "" to`) ||
		wasRead(o) && strings.Contains(failure, "create failed") && strings.Contains(failure, "specify IOPS")
}

func adviceFor(failure string, o *xr.Object, name string) string {
	if o.Terminating() && allowsNoSnapshot(o) {
		return skipSnapshot(o)
	}
	i := slices.IndexFunc(remedies, func(r remedy) bool { return (r.kind == "" || r.kind == o.Kind) && containsAny(failure, r.signs) })
	if i < 0 {
		return ""
	}
	advice := remedies[i].advice
	if remedies[i].needsNewOrder && o.Kind == fixedTypes[keyInstance].Kind && !wasRead(o) {
		advice += " This order keeps its network and version. So then set spec.retainOnDelete to false, delete the order and create it again."
	}
	return strings.NewReplacer("{resource}", o.ForKubectl(), "{name}", name).Replace(advice)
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
