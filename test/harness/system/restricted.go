package system

import "fmt"

// RestrictedPod returns the manifest of a pod that meets Pod Security restricted.
// The last two arguments are more fields, each as the inside of a YAML flow mapping.
func RestrictedPod(image, name, spec, container string) string {
	return fmt.Sprintf(`---
{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {terminationGracePeriodSeconds: 1,
  securityContext: {runAsNonRoot: true, runAsUser: 65532, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}},
  containers: [{name: main, image: %q, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}, %s}], %s}}`,
		name, image, container, spec)
}
