// Package rds has stand-ins, for tests, of the RDS and EC2 providers of provider-upjet-aws v2.6.0, and of
// AWS behind them. They follow the sources of the provider, of upjet and of terraform-provider-aws,
// and AWS's documented errors. make captures holds them to what the real provider left, with moto as AWS.
package rds

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// A Place is an account in a region. Names are unique only within one.
type Place struct{ Account, Region string }

// A Resource is something in AWS.
type Resource struct {
	Kind string
	Place
	ID string
	// Fields have the names that status.atProvider gives them.
	Fields *structpb.Struct
	// Password is that of an instance's user.
	Password string
	// CopyOf is the ID of the instance that this one was restored from, with the commits up to CopiedAt.
	CopyOf   string
	CopiedAt time.Time

	// An instance is being created, or optimises its disk, until these times.
	creating, optimizing time.Time
	backedUpSince        time.Time
}

// Text returns a string of the resource.
func (r Resource) Text(path ...string) string { return pbstruct.Text(r.Fields, path...) }

// Number returns a number of the resource.
func (r Resource) Number(field string) int { return pbstruct.Int(r.Fields, field) }

// Is returns a switch of the resource.
func (r Resource) Is(field string) bool { return pbstruct.IsTrue(r.Fields, field) }

// A Call is a write that the provider has sent.
type Call struct {
	Verb simulator.Verb
	// Namespace is that of the managed resource. The ID is empty if a creation failed.
	Namespace, Kind, ID string
	Err                 error
}

// AWS has the resources of all accounts. A VPC, a subnet or a client's security group exists unless Lose has named it.
type AWS struct {
	// OptimizeTime is how long an instance refuses more storage after it has got some.
	OptimizeTime time.Duration
	// LogInterval is how often RDS saves an instance's log.
	LogInterval time.Duration

	mu        sync.Mutex
	resources []*Resource
	// snapshots has the ID of the instance that each was taken of.
	snapshots map[snapshot]string
	vpcs      map[string]string
	lost      map[string]bool
	failures  map[string]string
	calls     []Call
	ids       int
	// revision counts the changes, so that a failed write is repeated only if it could go better.
	revision int
}

type snapshot struct {
	Place
	name string
}

func newAWS() *AWS {
	return &AWS{
		OptimizeTime: 6 * time.Hour, LogInterval: 5 * time.Minute,
		snapshots: map[snapshot]string{}, vpcs: map[string]string{}, lost: map[string]bool{}, failures: map[string]string{},
	}
}

// All returns the resources of a kind, the oldest first.
func (a *AWS) All(kind string) []Resource {
	a.mu.Lock()
	defer a.mu.Unlock()
	var all []Resource
	for _, r := range a.resources {
		if r.Kind == kind {
			all = append(all, *r)
		}
	}
	return all
}

// Find returns the resource of an ID, or nil.
func (a *AWS) Find(kind, id string) *Resource {
	for _, r := range a.All(kind) {
		if r.ID == id {
			return &r
		}
	}
	return nil
}

// Clients returns the sorted security groups that can reach an instance's port.
func (a *AWS) Clients(instance *Resource) []string {
	var clients []string
	for _, rule := range a.All(IngressRule) {
		port := instance.Number("port")
		if slices.Contains(pbstruct.Texts(instance.Fields, "vpcSecurityGroupIds"), rule.Text("securityGroupId")) &&
			rule.Number("fromPort") <= port && port <= rule.Number("toPort") {
			clients = append(clients, rule.Text("referencedSecurityGroupId")+rule.Text("cidrIpv4"))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(clients)))
}

// Snapshots returns the sorted names of an instance's final snapshots.
func (a *AWS) Snapshots(instanceID string) []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	var names []string
	for s, of := range a.snapshots {
		if of == instanceID {
			names = append(names, s.name)
		}
	}
	return slices.Sorted(slices.Values(names))
}

// Calls returns every write so far.
func (a *AWS) Calls() []Call {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.calls)
}

// Fail makes every write of a kind from a namespace fail with a message. An empty message ends that.
func (a *AWS) Fail(kind, namespace, message string) {
	a.change(func() { a.failures[kind+"/"+namespace] = message })
}

// Edit changes a resource behind the provider's back, with a merge patch in YAML.
func (a *AWS) Edit(kind, id, patch string) {
	a.change(func() {
		for _, r := range a.resources {
			if r.Kind == kind && r.ID == id {
				r.Fields = kube.Merge(r.Fields, kube.YAML(patch))
			}
		}
	})
}

// Lose takes a resource, a subnet or a client's security group away behind the provider's back.
func (a *AWS) Lose(id string) {
	a.change(func() {
		a.lost[id] = true
		a.resources = slices.DeleteFunc(a.resources, func(r *Resource) bool { return r.ID == id })
	})
}

// Replace puts another instance under an instance's name, as restoring a snapshot does. It has the snapshot's password.
func (a *AWS) Replace(id, password string) {
	a.change(func() {
		for _, r := range a.resources {
			if r.ID == id {
				r.ID, r.Password = id+"-RESTORED", password
				r.Fields = pbstruct.SetText(r.Fields, r.ID, "resourceId")
			}
		}
	})
}

// PutIn says which VPC some subnets are in. One that it has not named fits every VPC.
func (a *AWS) PutIn(vpc string, subnets ...string) {
	a.change(func() {
		for _, id := range subnets {
			a.vpcs[id] = vpc
		}
	})
}

func (a *AWS) change(do func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.revision++
	do()
}

func (a *AWS) changes() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.revision
}

// A request is one write, with the lock held.
type request struct {
	*AWS
	Place

	now time.Time
	// want has all arguments, and changed names those that differ from Terraform's state.
	want     *structpb.Struct
	changed  []string
	password string
}

func (a *AWS) first(kind string, in Place, matches func(*Resource) bool) *Resource {
	for _, r := range a.resources {
		if r.Kind == kind && r.Place == in && matches(r) {
			return r
		}
	}
	return nil
}

func (a *AWS) byID(kind string, in Place, id string) *Resource {
	return a.first(kind, in, func(r *Resource) bool { return r.ID == id })
}

func (q *request) arn(service, resource string) string {
	return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, q.Region, q.Account, resource)
}

func (q *request) newID(format string) string {
	q.ids++
	return fmt.Sprintf(format, q.ids)
}

var tagPattern = regexp.MustCompile(`^[\pL\pZ\pN_.:/=+\-@]{0,256}$`)

func checkTags(tags *structpb.Struct) error {
	for _, key := range slices.Sorted(maps.Keys(tags.GetFields())) {
		if !tagPattern.MatchString(key) || len(key) > 128 || !tagPattern.MatchString(pbstruct.Text(tags, key)) {
			return errors.New("InvalidParameterValue: the tag " + key + " has a character that is not allowed, or is too long")
		}
	}
	return nil
}

// A passingError is one after which Terraform goes on trying for some time.
type passingError struct {
	error

	patience time.Duration
}
