package cnpg

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/internal/xr"
)

// A Cluster's status has no generation, and does not say why a pod cannot start. So its pods and volumes tell both.

const (
	phaseHealthy       = "Cluster in healthy state"
	phaseFull          = "Not enough disk space"
	phaseUnrecoverable = "Cluster is unrecoverable and needs manual intervention"
)

// In these phases, the operator cannot go on without help.
var stuckPhases = []string{
	"Waiting for user action",
	phaseUnrecoverable,
	"Unable to create required cluster objects",
	"Invalid cluster definition",
	"Cluster has incomplete or invalid image catalog",
	"Cluster cannot execute instance online upgrade due to missing architecture binary",
	"Cluster cannot proceed to reconciliation due to an unknown plugin being required",
	"Cluster cannot proceed to reconciliation due to an error while interacting with plugins",
}

type pod struct {
	object

	Spec   podSpec `json:"spec"`
	Status struct {
		Phase          corev1.PodPhase      `json:"phase"`
		Conditions     []xr.ObjectCondition `json:"conditions"`
		InitContainers []containerStatus    `json:"initContainerStatuses"`
		Containers     []containerStatus    `json:"containerStatuses"`
	} `json:"status"`
}

type podSpec struct {
	Containers []container `json:"containers"`
	Init       []container `json:"initContainers"`
}

type container struct {
	Name      string                      `json:"name"`
	Image     string                      `json:"image"`
	Resources corev1.ResourceRequirements `json:"resources"`
}

type containerStatus struct {
	Image    string `json:"image"`
	Ready    bool   `json:"ready"`
	Restarts int32  `json:"restartCount"`
	State    struct {
		Waiting corev1.ContainerStateWaiting `json:"waiting"`
	} `json:"state"`
}

func (s podSpec) main() container {
	if len(s.Containers) == 0 {
		return container{}
	}
	return s.Containers[0]
}

const sidecarName = "plugin-barman-cloud"

func (p pod) hasSidecar() bool {
	return slices.ContainsFunc(p.Spec.Init, func(c container) bool { return c.Name == sidecarName })
}

func (s *state) hasSidecars() bool { return slices.ContainsFunc(s.pods, pod.hasSidecar) }

func (p pod) hasEnded() bool {
	return p.Status.Phase == corev1.PodSucceeded || p.Status.Phase == corev1.PodFailed
}

// job returns the Job that prepares a server's volume, or "" for the pod of a server.
func (p pod) job() string { return p.Metadata.Labels["batch.kubernetes.io/job-name"] }

// isBehind goes by what the operator asked for, because a webhook may change a pod's image or resources.
func (p pod) isBehind(want shape) bool {
	var asked podSpec
	if json.Unmarshal([]byte(p.Metadata.Annotations["cnpg.io/podSpec"]), &asked) != nil {
		asked = p.Spec
	}
	isAsWanted := want.isRunBy(asked.main()) && p.hasSidecar() == want.hasSidecar
	return p.isServer() && !isAsWanted
}

func (w shape) isRunBy(c container) bool {
	return c.Image == w.image && c.Resources.Requests.Cpu().Equal(w.cpu) && c.Resources.Limits.Memory().Equal(w.memory)
}

func (c claim) isBehind(want shape) bool {
	return c.Status.Capacity != nil && c.Status.Capacity.Storage().Cmp(want.disk()) < 0
}

func (s *state) hasRolledOut(has *cluster, want shape) bool {
	hasAllServers := has.Status.Instances == want.servers && has.Status.ReadyInstances == want.servers &&
		s.readyServers(has) == want.servers
	return has.Status.Phase == phaseHealthy && hasAllServers &&
		!slices.ContainsFunc(s.pods, func(p pod) bool { return p.isBehind(want) }) &&
		!slices.ContainsFunc(s.claims, func(c claim) bool { return c.isBehind(want) })
}

func (s *state) failures(has *cluster) []string {
	var sentences []string
	if has.Status.Phase == phaseFull {
		var names []string
		for _, c := range s.claims {
			names = append(names, c.name())
		}
		// The operator grows no volume in this phase.
		return []string{"The disk is full. First raise the storage in: kubectl edit pvc " + strings.Join(names, " ") + ". If the order has spec.storageGi, then write the same there."}
	}
	if slices.Contains(stuckPhases, has.Status.Phase) {
		sentences = append(sentences, says(has))
	}
	for _, p := range s.pods {
		if failure := p.failure(); failure != "" && !slices.Contains(sentences, failure) {
			sentences = append(sentences, failure)
		}
	}
	if s.hasLostItsVolumes(has) {
		sentences = append(sentences, "The database's volume is lost.")
	}
	return sentences
}

func (s *state) hasLostItsVolumes(has *cluster) bool {
	if len(s.claims) == 0 {
		return s.order.IsInCluster() && has.Status.Phase == phaseUnrecoverable
	}
	return !slices.ContainsFunc(s.claims, func(c claim) bool { return c.Status.Phase != corev1.ClaimLost })
}

func says(has *cluster) string {
	if has.Status.PhaseReason == "" {
		return "CloudNativePG says: " + has.Status.Phase + "."
	}
	return "CloudNativePG says: " + has.Status.Phase + ": " + xr.StableError(has.Status.PhaseReason) + "."
}

// failure is the same while Kubernetes waits between its tries, and while it tries.
func (p pod) failure() string {
	const manyRestarts = 3
	if p.job() != "" && p.Status.Phase == corev1.PodFailed {
		return fmt.Sprintf("The Job %s has failed: kubectl logs job/%[1]s shows why.", p.job())
	}
	for _, c := range slices.Concat(p.Status.InitContainers, p.Status.Containers) {
		keepsStopping := !c.Ready && c.Restarts >= manyRestarts
		switch waiting := c.State.Waiting; {
		case slices.Contains([]string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"},
			waiting.Reason):
			return "The image " + c.Image + " cannot be pulled: the platform team must check the setting images, and the registry."
		case waiting.Reason == "CreateContainerConfigError":
			return "The pod " + p.name() + " cannot start: " + xr.StableError(waiting.Message) + "."
		case waiting.Reason == "CrashLoopBackOff" || keepsStopping:
			return fmt.Sprintf("The server %s stops again and again: kubectl logs %[1]s --all-containers shows why.", p.name())
		}
	}
	return ""
}

func (s *state) progress(has *cluster, want shape) []string {
	var sentences []string
	const checkOperator = "If this lasts, check that the CloudNativePG operator runs."
	switch {
	case has.Status.Phase == "":
		sentences = append(sentences, checkOperator)
	case s.readyServers(has) < has.Status.ReadyInstances:
		sentences = append(sentences, "A server has stopped, and the Cluster's status does not show it.", checkOperator)
	case has.Status.Phase != phaseHealthy:
		sentences = append(sentences, says(has))
	}
	if s.lacksStandby(has) {
		sentences = append(sentences, "Without a standby, no write can commit.")
	}
	if want.servers == 1 && has.Spec.PostgreSQL.Synchronous != nil {
		sentences = append(sentences, "The standbys go once the Cluster has no spec.postgresql.synchronous. If this lasts, the platform team must remove that field.")
	}
	if short := s.shortages(want); len(short) > 0 {
		sentences = append(sentences, "The namespace has no room for "+short.String()+".")
	}
	if name := s.quotas.Counting(corev1.ResourceLimitsCPU); name != "" && len(s.pods) == 0 {
		sentences = append(sentences, "The ResourceQuota "+name+" counts limits.cpu, so the namespace needs a LimitRange with a default for it.")
	}
	for _, p := range s.pods {
		for _, c := range p.Status.Conditions {
			if c.Type == string(corev1.PodScheduled) && c.Status == "False" {
				sentences = append(sentences,
					"The pod "+p.name()+" has no node yet: "+xr.StableError(cmp.Or(c.Message, c.Reason))+".")
			}
		}
	}
	for _, c := range s.claims {
		if c.Spec.StorageClassName == "" && c.Status.Phase == corev1.ClaimPending {
			sentences = append(sentences, "The volume "+c.name()+" has no StorageClass. It gets one when the platform team marks one as the default.")
		}
		if c.isBehind(want) {
			sentences = append(sentences, "The volume "+c.name()+" has not grown yet.")
		}
	}
	return sentences
}
