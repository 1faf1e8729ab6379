package rds

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// This file does what upjet does for the managed reconciler. That is controller.go
// in memory, and Crossplane's own in test/harness/standin.

// AnnotationExternalName has the ID by which the provider finds a resource.
const AnnotationExternalName = "crossplane.io/external-name"

// DefaultConfig is a ProviderConfig for Account. One that assumes a role is for the role's account.
const (
	DefaultConfig = `{apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: default}}`
	Account       = "111122223333"
)

// A Provider reconciles managed resources against a model of AWS.
type Provider struct {
	AWS *AWS

	mu       sync.Mutex
	trackers map[string]*tracker
	// jobs and isSlow are only for Run.
	jobs   map[string]*job
	isSlow bool
}

// A tracker is what the provider remembers of one managed resource, by its UID.
type tracker struct {
	state   *state
	running *Operation
	// failure is the last write's error, until a read finds nothing to write.
	failure  error
	deleted  bool
	refusals int
	// hasHalfIdentity is as in simulator.KeepsHalfAnIdentity.
	hasHalfIdentity bool
}

// New returns a provider with an empty AWS.
func New() *Provider {
	return &Provider{AWS: newAWS(), trackers: map[string]*tracker{}, jobs: map[string]*job{}}
}

// Restart makes the provider forget its states and its writes. AWS goes on with what it has begun.
func (p *Provider) Restart() {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.trackers)
	clear(p.jobs)
}

func observesOnly(o *structpb.Struct) bool {
	return slices.Equal(pbstruct.Texts(o, "spec", "managementPolicies"), []string{"Observe"})
}

// Initialized returns a managed resource with the provider's three tags. A group without an external name gets the object's,
// and a rule has a placeholder until it is created.
func Initialized(o *structpb.Struct) *structpb.Struct {
	kind, name := pbstruct.Text(o, "kind"), pbstruct.Text(o, "metadata", "name")
	if !observesOnly(o) {
		config := cmp.Or(pbstruct.Text(o, "spec", "providerConfigRef", "name"), "default")
		o = pbstruct.SetObject(o,
			simulator.WithProviderTags(pbstruct.Object(o, "spec", "forProvider"), APIVersionOf(kind), kind, name, config),
			"spec", "forProvider")
	}
	if schemas[kind].isNamed && ExternalName(o) == "" {
		o = pbstruct.SetText(o, name, "metadata", "annotations", AnnotationExternalName)
	}
	if kind == IngressRule && ExternalName(o) == "" {
		o = pbstruct.SetText(o, "sgr-stub", "metadata", "annotations", AnnotationExternalName)
	}
	return o
}

// ExternalName returns that of a managed resource, or "".
func ExternalName(o *structpb.Struct) string {
	return pbstruct.Text(o, "metadata", "annotations", AnnotationExternalName)
}

// SecretName returns the name of the Secret with an Instance's password, or "".
func SecretName(o *structpb.Struct) string {
	return pbstruct.Text(o, "spec", "forProvider", "passwordSecretRef", "name")
}

func passwordIn(secret, o *structpb.Struct) string {
	password, _ := base64.StdEncoding.DecodeString(pbstruct.Text(secret, "data", pbstruct.Text(o, "spec", "forProvider", "passwordSecretRef", "key")))
	return string(password)
}

// Generated returns the Secret that the password generator writes, or nil. The generator runs before every
// reconcile, whatever the policies say, and in deletion too. The Instance owns the Secret only if that is new.
func Generated(o, secret *structpb.Struct) *structpb.Struct {
	if SecretName(o) == "" || passwordIn(secret, o) != "" || !pbstruct.IsTrue(o, "spec", "forProvider", "autoGeneratePassword") {
		return nil
	}
	if secret == nil {
		secret = kube.YAML(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {namespace: %q, name: %q,
  ownerReferences: [{apiVersion: %s, kind: %s, name: %q, uid: %q}]}}`,
			pbstruct.Text(o, "metadata", "namespace"), SecretName(o), APIVersionOf(Instance), Instance, pbstruct.Text(o,
				"metadata", "name"), pbstruct.Text(o, "metadata", "uid")))
	}
	return pbstruct.SetText(secret, base64.StdEncoding.EncodeToString([]byte(rand.Text())), "data",
		pbstruct.Text(o, "spec", "forProvider", "passwordSecretRef", "key"))
}

// A Session is one reconcile of one managed resource.
type Session struct {
	p        *Provider
	t        *tracker
	account  string
	password string
	// These are what Observe has found, for the write that follows it.
	from    *state
	want    *structpb.Struct
	changed []string
}

// Connect starts a reconcile with the object's ProviderConfig, and its password's Secret if that is there.
func (p *Provider) Connect(o, config, secret *structpb.Struct) *Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	uid := pbstruct.Text(o, "metadata", "uid")
	p.trackers[uid] = cmp.Or(p.trackers[uid], &tracker{})
	s := &Session{p: p, t: p.trackers[uid], account: Account, password: passwordIn(secret, o)}
	for _, role := range pbstruct.At(config, "spec", "assumeRoleChain").GetListValue().GetValues() {
		s.account = strings.Split(pbstruct.Text(role.GetStructValue(), "roleARN"), ":")[4]
	}
	return s
}

// An Observation is the result of a read.
type Observation struct {
	// Object has the new status, external name and late-initialised fields. It is nil if nothing was read.
	Object                              *structpb.Struct
	Exists, IsUpToDate, LateInitialized bool
	// Details are for the connection Secret. Their password is the state's, which need not be the one in AWS.
	Details map[string][]byte
}

// Observe reads the resource.
func (s *Session) Observe(o *structpb.Struct, now time.Time) (Observation, error) {
	s.p.mu.Lock()
	defer s.p.mu.Unlock()
	if s.t.running != nil {
		// So an edit that comes now is skipped.
		return Observation{Exists: true, IsUpToDate: true}, nil
	}
	if s.t.deleted && kube.IsTerminating(o) {
		return Observation{}, nil
	}
	var err error
	if s.want, err = argumentsOf(o, false); err != nil {
		return Observation{}, err
	}
	// A state is rebuilt with the password that the Secret has now, so that one never counts as a change.
	// Once there is a state, the external name is not looked at.
	fields := pbstruct.Object(o, "status", "atProvider")
	if len(fields.GetFields()) == 0 {
		fields = s.want
	}
	s.from = cmp.Or(s.t.state, &state{id: ExternalName(o), fields: fields, password: s.password})
	if s.t.state = s.p.AWS.read(pbstruct.Text(o, "kind"), s.account, s.from, now); s.t.state == nil {
		s.changed = changesOf(&state{}, s.want, "")
		return Observation{}, nil
	}
	if s.t.hasHalfIdentity {
		return Observation{}, simulator.ErrIdentityChange
	}
	s.from = s.t.state
	s.want, _ = argumentsOf(o, true)
	s.changed = changesOf(s.from, s.want, s.password)

	found := pbstruct.SetText(lateInitialized(o, s.from), s.from.id, "metadata", "annotations", AnnotationExternalName)
	result := Observation{Exists: true, IsUpToDate: len(s.changed) == 0 || observesOnly(o), LateInitialized: !kube.Equal(o, found)}
	result.Object = pbstruct.SetObject(found, simulator.Remembered(pbstruct.Object(o, "status", "atProvider"), s.from.fields), "status", "atProvider")
	if pbstruct.Text(o, "kind") == Instance {
		result.Details = detailsOf(s.from)
	}
	if result.IsUpToDate && !kube.IsTerminating(o) {
		s.t.failure = nil
	}
	return result, nil
}

func detailsOf(s *state) map[string][]byte {
	details := map[string][]byte{
		"password": []byte(s.password), "attribute.password": []byte(s.password),
		"port": []byte(strconv.Itoa(pbstruct.Int(s.fields, "port"))),
	}
	for key, field := range map[string]string{"address": "address", "host": "address", "endpoint": "endpoint", "username": "username"} {
		if value := pbstruct.Text(s.fields, field); value != "" {
			details[key] = []byte(value)
		}
	}
	return details
}

// lateInitialized gives each argument that is not set the value that was read, unless that is zero.
func lateInitialized(o *structpb.Struct, read *state) *structpb.Struct {
	if !simulator.May(o, "LateInitialize") {
		return o
	}
	s := schemas[pbstruct.Text(o, "kind")]
	for name, v := range read.fields.GetFields() {
		isArgument := pbstruct.At(s.defaults, name) != nil || slices.Contains(s.computed, name)
		if isArgument && !isZero(v) && !slices.Contains(s.neverLate, name) && pbstruct.At(o, "spec", "forProvider", name) == nil {
			o = pbstruct.Set(o, v, "spec", "forProvider", name)
		}
	}
	return o
}

// An Operation is a write. It goes on after the reconcile that started it.
type Operation struct {
	Verb simulator.Verb
	// Err is the result, once Finish has reported the end. Wakes is true if a reconcile follows at once.
	Err   error
	Wakes bool

	p                        *Provider
	t                        *tracker
	uid                      string
	kind, namespace, account string
	from                     *state
	want                     *structpb.Struct
	changed                  []string
	password                 string

	began, attempted time.Time
	// id and err are from the last attempt, at a revision of AWS.
	id       string
	err      error
	revision int
}

// Start starts a write, unless one is running. It returns the error of the write before it.
func (s *Session) Start(verb simulator.Verb, o *structpb.Struct, now time.Time) (*Operation, error) {
	s.p.mu.Lock()
	defer s.p.mu.Unlock()
	if running := s.t.running; running != nil && running.Verb == verb {
		return nil, nil
	} else if running != nil {
		return nil, fmt.Errorf("%s operation that started at %s is still running", running.Verb, running.began)
	}
	op := &Operation{
		Verb: verb, p: s.p, t: s.t, uid: pbstruct.Text(o, "metadata", "uid"), kind: pbstruct.Text(o, "kind"), namespace: pbstruct.Text(o, "metadata", "namespace"),
		account: s.account, from: s.from, want: s.want, changed: s.changed, password: s.password, began: now,
	}
	s.t.running = op
	replaced := slices.DeleteFunc(slices.Clone(s.changed), func(name string) bool { return !slices.Contains(schemas[op.kind].replaces, name) })
	switch {
	case verb == simulator.Update && len(replaced) > 0:
		// The message names any one of them.
		s.t.refusals++
		name := replaced[s.t.refusals%len(replaced)]
		op.attempted, op.err = now, fmt.Errorf("%w: cannot change the value of the argument %q from %q to %q",
			errReplacement, name, worded(s.t.state, name), worded(&state{fields: s.want}, name))
	// A resource is there until its deletion ends.
	case verb != simulator.Delete:
		op.attempt(now)
	}
	return op, s.t.failure
}

func worded(s *state, argument string) string {
	if s == nil || pbstruct.At(s.fields, argument) == nil {
		return ""
	}
	return fmt.Sprint(pbstruct.At(s.fields, argument).AsInterface())
}

var errReplacement = errors.New("refuse to update the external resource because the following update requires replacing it")

func (op *Operation) attempt(now time.Time) {
	op.id, op.err = op.p.AWS.apply(op, now)
	op.attempted, op.revision = now, op.p.AWS.changes()
}

// Finish reports whether a write has ended. One that a restart has cut off ends with no result.
func (op *Operation) Finish(now time.Time) (hasEnded, hasResult bool) {
	op.p.mu.Lock()
	defer op.p.mu.Unlock()
	if op.p.trackers[op.uid] != op.t {
		return true, false
	}
	_, waits := errors.AsType[passingError](op.err)
	isLater := op.revision != op.p.AWS.changes() || now.After(op.attempted)
	triesAgain := waits && isLater
	if op.attempted.IsZero() || triesAgain {
		op.attempt(now)
	}
	if passing, waits := errors.AsType[passingError](op.err); waits && now.Sub(op.began) < passing.patience {
		return false, false
	}

	switch {
	case errors.Is(op.err, errReplacement):
		op.Err = fmt.Errorf("async update failed: %w", op.err)
	case op.err != nil:
		op.Err = fmt.Errorf("async %[1]s failed: failed to %[1]s the resource: [{0 %[2]s: operation error: "+
			"https response error StatusCode: 400, RequestID: %[3]s, %[4]w  []}]",
			op.Verb, op.kind, rand.Text(), op.err)
	case op.Verb == simulator.Delete:
		op.t.state, op.t.deleted = nil, true
	default:
		if op.Verb == simulator.Create {
			op.p.AWS.awaitInstance(op.id)
		}
		// Only the next read puts the ID on the object.
		op.t.state = &state{id: op.id, fields: kube.Merge(op.from.fields, op.want), password: op.password}
	}
	// After a repeated failure the provider counts on a retry that is already queued.
	op.Wakes = op.Err == nil || op.t.failure == nil
	op.t.running, op.t.failure = nil, op.Err
	op.t.hasHalfIdentity = op.Verb == simulator.Create && op.Err != nil && simulator.KeepsHalfAnIdentity(op.kind)
	return true, true
}
