package iam

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// An Evaluator is one process that judges requests. It is not for concurrent use.
type Evaluator struct {
	// BucketActions and ObjectActions are all that S3 has for each kind of resource.
	BucketActions, ObjectActions []string
	// Judged counts the requests so far.
	Judged int

	process *exec.Cmd
	input   io.WriteCloser
	output  *json.Decoder
}

// Start starts the evaluator that the Makefile has installed.
func Start() (*Evaluator, error) {
	folder := project.Path("_output/iam")
	if _, err := os.Stat(folder); err != nil {
		return nil, fmt.Errorf("cannot find the IAM evaluator: run this through its make target, which gets it: %w", err)
	}
	process := exec.CommandContext(context.Background(), project.Tool("node"), project.Path("tools/iam/judge.mjs"), folder)
	process.Stderr = os.Stderr
	e := &Evaluator{process: process, input: project.Must(process.StdinPipe()), output: json.NewDecoder(project.Must(process.StdoutPipe()))}
	if err := process.Start(); err != nil {
		return nil, fmt.Errorf("cannot start the IAM evaluator: %w", err)
	}
	var actions struct{ Bucket, Object []string }
	if err := e.output.Decode(&actions); err != nil {
		return nil, fmt.Errorf("cannot read S3's actions: %w", errors.Join(err, e.Close()))
	}
	e.BucketActions, e.ObjectActions = actions.Bucket, actions.Object
	return e, nil
}

// Close ends the process.
func (e *Evaluator) Close() error { return errors.Join(e.input.Close(), e.process.Wait()) }

// Judge returns a decision for each request. It is an error if a policy is invalid, if an action
// does not exist for its resource, or if the evaluator ignores one of a caller's condition keys.
func (e *Evaluator) Judge(requests ...Request) ([]Decision, error) {
	if err := json.NewEncoder(e.input).Encode(batchOf(requests)); err != nil {
		return nil, fmt.Errorf("cannot ask the IAM evaluator: %w", err)
	}
	var answers []struct {
		Decision Decision
		Error    string
	}
	if err := e.output.Decode(&answers); err != nil {
		return nil, fmt.Errorf("cannot read the IAM evaluator's answer: %w", err)
	}
	decisions := make([]Decision, len(requests))
	for i, request := range requests {
		if answers[i].Error != "" {
			return nil, fmt.Errorf("the IAM evaluator cannot judge %s: %s", request, answers[i].Error)
		}
		decisions[i] = answers[i].Decision
	}
	e.Judged += len(requests)
	return decisions, nil
}

// A batch has each policy once, and its questions refer to them by index.
type batch struct {
	Policies  []string   `json:"policies"`
	Questions []question `json:"requests"`
}

type question struct {
	Principal         string            `json:"principal"`
	IdentityPolicy    int               `json:"identityPolicy"`
	Context           map[string]string `json:"context"`
	Action            string            `json:"action"`
	Resource          string            `json:"resource"`
	Account           string            `json:"account"`
	ResourcePolicy    int               `json:"resourcePolicy"`
	BlockPublicAccess bool              `json:"blockPublicAccess"`
}

func batchOf(requests []Request) batch {
	b := batch{Policies: []string{}, Questions: []question{}}
	index := func(policy string) int {
		if !slices.Contains(b.Policies, policy) {
			b.Policies = append(b.Policies, policy)
		}
		return slices.Index(b.Policies, policy)
	}
	for _, r := range requests {
		b.Questions = append(b.Questions, question{
			Principal: r.Caller.Principal, IdentityPolicy: index(r.Caller.Policy), Context: r.Caller.Context, Action: r.Action,
			Resource: r.Resource.ARN, Account: r.Resource.Account, ResourcePolicy: index(r.Resource.Policy), BlockPublicAccess: r.Resource.BlockPublicAccess,
		})
	}
	return b
}
