package job

import (
	"maps"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/xr"
)

// LeastMemory is what a Job requests.
const LeastMemory = "256Mi"

const (
	mainName = "main"
	// scratchFolder is the only one that a Job can write to. At /tmp it would hide what an image has there.
	scratchVolume, scratchFolder = "scratch", "/scratch"
	program                      = scratchFolder + "/backup"
	bucketSuffix                 = "-bucket"
)

// The main container has PostgreSQL's image. The other two copy the program and restic for it.
func (r Repository) pod(command, client string, variables []corev1.EnvVar) corev1.PodTemplateSpec {
	main := r.container(mainName, client, program, command)
	main.Env = variables
	main.EnvFrom = []corev1.EnvFromSource{
		{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: named(r.Bucket + bucketSuffix)}},
		// Only MinIO has a key. On AWS, the service account has a role.
		{
			SecretRef: &corev1.SecretEnvSource{
				LocalObjectReference: named(r.Bucket + "-" + r.ServiceAccount + bucketSuffix), Optional: new(true),
			},
		},
	}
	main.VolumeMounts = append(main.VolumeMounts,
		corev1.VolumeMount{Name: scratchVolume, MountPath: "/etc/passwd", SubPath: "passwd", ReadOnly: true})
	restic := r.container("restic", r.Tools.ResticImage, program, "install-restic")
	restic.Env = []corev1.EnvVar{variable("CA_BUNDLE", r.Tools.CABundle)}

	// The program keeps a trial restore within the setting.
	// The rest is for the programs, restic's uploads, and the time between two looks.
	size := xr.ReadBytes(r.Tools.Scratch)
	size.Add(resource.MustParse("2Gi"))
	spec := corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever, ServiceAccountName: r.ServiceAccount,
		AutomountServiceAccountToken: new(false), EnableServiceLinks: new(false),
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot: new(true), SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		InitContainers: []corev1.Container{r.container("program", r.Tools.JobImage, "/backup", "install"), restic},
		Containers:     []corev1.Container{main},
		Volumes: []corev1.Volume{{
			Name: scratchVolume, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{SizeLimit: &size}},
		}},
	}
	if user := r.Tools.User; user != 0 {
		spec.SecurityContext.RunAsUser, spec.SecurityContext.RunAsGroup = &user, &user
	}
	for _, secret := range r.Tools.PullSecrets {
		spec.ImagePullSecrets = append(spec.ImagePullSecrets, named(secret))
	}
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: maps.Clone(r.Tools.PodLabels), Annotations: r.Tools.PodAnnotations}, Spec: spec,
	}
}

func named(name string) corev1.LocalObjectReference { return corev1.LocalObjectReference{Name: name} }

func (r Repository) container(name, image string, command ...string) corev1.Container {
	return corev1.Container{
		Name: name, Image: image, Command: command,
		VolumeMounts: []corev1.VolumeMount{{Name: scratchVolume, MountPath: scratchFolder}},
		Resources: corev1.ResourceRequirements{
			Requests: corev1.ResourceList{
				corev1.ResourceCPU: resource.MustParse("50m"), corev1.ResourceMemory: resource.MustParse(LeastMemory),
			},
			Limits: corev1.ResourceList{corev1.ResourceMemory: xr.ReadBytes(r.Tools.Memory)},
		},
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
			Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
}

// Labelled gives a Job's pods a label.
func Labelled(spec batchv1.JobSpec, key, value string) batchv1.JobSpec {
	metav1.SetMetaDataLabel(&spec.Template.ObjectMeta, key, value)
	return spec
}
