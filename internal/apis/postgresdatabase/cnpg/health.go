package cnpg

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A Cluster's status stays as it is while the operator is stopped. So only the pods tell whether the servers run.

func (s *state) Health(own xr.Objects) backend.Health {
	o := own[keyCluster]
	if o == nil {
		return backend.Health{}
	}
	h := backend.Health{IsDown: s.isDown(readCluster(o)), RefusesLogins: s.passwordProblem() != ""}
	if !h.IsDown && !h.RefusesLogins && s.password != "" {
		h.Connection = &backend.Connection{Host: hostOf(o), Port: backend.Port, Password: s.password, CA: s.ca}
	}
	return h
}

// The operator makes a missing Secret again, so that is no problem.
func (s *state) passwordProblem() string {
	if s.passwordSecret == nil {
		return ""
	}
	return backend.PasswordProblem(s.password)
}

func (s *state) isDown(has *cluster) bool {
	if !s.order.IsInCluster() {
		return has.Status.ReadyInstances == 0
	}
	return !s.hasPrimary() || s.lacksStandby(has)
}

func (s *state) hasPrimary() bool { return slices.ContainsFunc(s.pods, pod.isServingPrimary) }

func (p pod) isServingPrimary() bool {
	return p.serves() && p.Metadata.Labels[labelServerRole] == rolePrimary
}

// lacksStandby reports whether commits wait for a standby, and none runs.
func (s *state) lacksStandby(has *cluster) bool {
	return has.Spec.PostgreSQL.Synchronous != nil && s.readyServers(has) == 1 && s.hasPrimary()
}

func (s *state) readyServers(has *cluster) (count int32) {
	if !s.order.IsInCluster() {
		return has.Status.ReadyInstances
	}
	for _, p := range s.pods {
		if p.serves() {
			count++
		}
	}
	return count
}

func (p pod) isServer() bool { return p.Metadata.Labels[labelPodRole] == roleServer }

// preparesVolume is true for the pod of a Job. Before 1.31, the operator made each volume with one.
func (p pod) preparesVolume() bool { return p.Metadata.Labels["cnpg.io/jobRole"] != "" }

func (p pod) serves() bool {
	isReady := slices.ContainsFunc(p.Status.Conditions, func(c xr.ObjectCondition) bool {
		return c.Type == string(corev1.PodReady) && c.Status == "True"
	})
	return p.isServer() && isReady && p.Metadata.Deleted == ""
}
