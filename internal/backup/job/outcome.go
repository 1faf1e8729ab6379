package job

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// An Outcome is what a Job has come to.
type Outcome struct {
	Name, Subject string
	// Ended is zero while the Job goes on.
	Created, Ended time.Time
	// Failure is a sentence if the Job has failed, and Obstacle one if its pod cannot start.
	Failure, Obstacle string
	// Report is that of its last pod that has ended, or nil. A pod can be deleted before its Job.
	Report *report.Report
	// Needs is what its pod counts for in a quota.
	Needs corev1.ResourceRequirements

	// FoundData is set if a restore has left a database alone.
	FoundData bool
	// IsFinal is set if a new Job would fail in the same way.
	IsFinal bool
	// HasStarted is set if a pod runs, or has run. HasImages is set if that pod got as far as its main container.
	HasStarted, HasImages bool
	// HasHadPod is false while Kubernetes refuses to create one.
	HasHadPod bool
	// AwaitsReport is set for the moment in which the Job has ended, and its pod does not show that yet.
	AwaitsReport bool
}

// Succeeded reports whether the Job has done its work.
func (o Outcome) Succeeded() bool { return !o.Ended.IsZero() && o.Failure == "" }

type pod struct {
	Metadata xr.Metadata `json:"metadata"`
	Status   struct {
		Phase corev1.PodPhase `json:"phase"`
		Init  []container     `json:"initContainerStatuses"`
		Main  []container     `json:"containerStatuses"`
	} `json:"status"`
}

type container struct {
	Name  string `json:"name"`
	Image string `json:"image"`
	State struct {
		Waiting *struct {
			Reason string `json:"reason"`
		} `json:"waiting"`
		Running    *struct{} `json:"running"`
		Terminated *struct {
			ExitCode int32  `json:"exitCode"`
			Reason   string `json:"reason"`
			Message  string `json:"message"`
		} `json:"terminated"`
	} `json:"state"`
}

// podsOf returns a Job's pods, the oldest first.
func podsOf(j *xr.Object, all []*structpb.Struct) (pods []pod) {
	for _, raw := range all {
		p, _ := pbstruct.Read[pod](raw)
		if slices.ContainsFunc(p.Metadata.Owners, func(owner xr.Owner) bool { return owner.UID == j.Metadata.UID }) {
			pods = append(pods, p)
		}
	}
	slices.SortFunc(pods, func(a, b pod) int {
		return cmp.Or(cmp.Compare(a.Metadata.Created, b.Metadata.Created), cmp.Compare(a.Metadata.Name, b.Metadata.Name))
	})
	return pods
}

// OutcomeOf reads a Job. The pods may include those of others.
func OutcomeOf(raw *structpb.Struct, pods []*structpb.Struct) Outcome {
	j := xr.ReadObject(raw)
	spec, _ := pbstruct.Read[batchv1.JobSpec](pbstruct.Object(raw, "spec"))
	count := func(field string) float64 { return pbstruct.At(raw, "status", field).GetNumberValue() }
	isEnding := len(j.Status.Conditions) > 0 ||
		len(pbstruct.Object(raw, "status", "uncountedTerminatedPods").GetFields()) > 0
	o := Outcome{
		Name: j.Metadata.Name, Subject: SubjectOf(&spec), Created: Time(j.Metadata.Created), Needs: mainOf(&spec).Resources,
	}
	o.HasStarted = count("ready")+count("succeeded")+count("failed") > 0 || isEnding
	o.HasHadPod = o.HasStarted || count("active") > 0
	isPodLive := false
	for _, p := range podsOf(&j, pods) {
		o.readPod(p)
		isPodLive = p.Status.Phase == corev1.PodRunning
	}

	if c := j.Condition("Complete"); c.Status == "True" {
		o.Ended, o.HasImages, o.AwaitsReport = Time(c.Since), true, isPodLive
	}
	if c := j.Condition("Failed"); c.Status == "True" {
		cause := "its pod was killed or could not start"
		if c.Reason == batchv1.JobReasonDeadlineExceeded {
			cause = "it has taken longer than the setting timeoutMinutes allows"
		} else if o.Report != nil {
			cause = cmp.Or(o.Report.Failure, cause)
		}
		exitsWith := func(code int) bool { return strings.Contains(c.Message, "exit code "+strconv.Itoa(code)+" ") }
		o.FoundData, o.IsFinal = exitsWith(report.ExitHasData), exitsWith(report.ExitFinal)
		o.Ended, o.Failure = Time(c.Since), fmt.Sprintf("The Job %s has failed: %s. See kubectl logs job/%[1]s.", o.Name, cause)
	}
	return o
}

var pullFailures = []string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"}

func (o *Outcome) readPod(p pod) {
	o.HasHadPod, o.Obstacle = true, ""
	for _, c := range slices.Concat(p.Status.Init, p.Status.Main) {
		state, isMain := c.State, c.Name == mainName
		if state.Waiting != nil && slices.Contains(pullFailures, state.Waiting.Reason) {
			o.Obstacle = fmt.Sprintf("The pod of the Job %s cannot pull the image %s. "+
				"The platform team must correct the settings: the image, or imagePullSecrets.", o.Name, c.Image)
		}
		if isMain && state.Running != nil {
			o.HasImages = true
		}
		if state.Terminated == nil {
			continue
		}
		hasFailed := state.Terminated.ExitCode != 0
		switch said, isValid := report.Decode(state.Terminated.Message); {
		case hasFailed && state.Terminated.Reason == "OOMKilled":
			said.Failure = report.OutOfMemory
			o.Report = &said
		case isValid && isMain:
			o.Report, o.HasImages = &said, true
		case isValid && hasFailed:
			o.Report = &said
		}
	}
}

// Time reads a time of Kubernetes. It is zero if there is none.
func Time(text string) time.Time {
	t, _ := time.Parse(time.RFC3339, text)
	return t
}
