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
	restic := r.Tools.container("restic", r.Tools.ResticImage, program, "install-restic")
	restic.Env = []corev1.EnvVar{variable("CA_BUNDLE", r.Tools.CABundle)}
	main := r.Tools.besidePostgres(client, command)
	main.Env, main.EnvFrom = variables, Access{r.Bucket, r.ServiceAccount}.variables("")
	return r.Tools.pod(r.ServiceAccount, main, r.Tools.installer(), restic)
}

// An Access is an ObjectBucket, and a service account that it grants.
type Access struct{ Bucket, Account string }

// ConfigMap has the bucket's name and place.
func (a Access) ConfigMap() string { return a.Bucket + bucketSuffix }

// Secret has the key. Only MinIO has one. On AWS, the service account has a role.
func (a Access) Secret() string { return a.Bucket + "-" + a.Account + bucketSuffix }

func (a Access) variables(prefix string) []corev1.EnvFromSource {
	return []corev1.EnvFromSource{
		{Prefix: prefix, ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: named(a.ConfigMap())}},
		{Prefix: prefix, SecretRef: &corev1.SecretEnvSource{LocalObjectReference: named(a.Secret()), Optional: new(true)}},
	}
}

func (t Tools) installer() corev1.Container {
	return t.container("program", t.JobImage, "/backup", "install")
}

func (t Tools) besidePostgres(image, command string) corev1.Container {
	main := t.container(mainName, image, program, command)
	main.VolumeMounts = append(main.VolumeMounts,
		corev1.VolumeMount{Name: scratchVolume, MountPath: "/etc/passwd", SubPath: "passwd", ReadOnly: true})
	return main
}

func (t Tools) pod(account string, main corev1.Container, first ...corev1.Container) corev1.PodTemplateSpec {
	// The program keeps a trial restore within the setting.
	// The rest is for the programs, restic's uploads, and the time between two looks.
	size := xr.ReadBytes(t.Scratch)
	size.Add(resource.MustParse("2Gi"))
	spec := corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever, ServiceAccountName: account,
		AutomountServiceAccountToken: new(false), EnableServiceLinks: new(false),
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot: new(true), SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		InitContainers: first,
		Containers:     []corev1.Container{main},
		Volumes: []corev1.Volume{{
			Name: scratchVolume, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{SizeLimit: &size}},
		}},
	}
	if user := t.User; user != 0 {
		spec.SecurityContext.RunAsUser, spec.SecurityContext.RunAsGroup = &user, &user
	}
	for _, secret := range t.PullSecrets {
		spec.ImagePullSecrets = append(spec.ImagePullSecrets, named(secret))
	}
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: maps.Clone(t.PodLabels), Annotations: t.PodAnnotations}, Spec: spec,
	}
}

func named(name string) corev1.LocalObjectReference { return corev1.LocalObjectReference{Name: name} }

func (t Tools) container(name, image string, command ...string) corev1.Container {
	return corev1.Container{
		Name: name, Image: image, Command: command,
		VolumeMounts: []corev1.VolumeMount{{Name: scratchVolume, MountPath: scratchFolder}},
		Resources: corev1.ResourceRequirements{
			Requests: corev1.ResourceList{
				corev1.ResourceCPU: resource.MustParse("50m"), corev1.ResourceMemory: resource.MustParse(LeastMemory),
			},
			Limits: corev1.ResourceList{corev1.ResourceMemory: xr.ReadBytes(t.Memory)},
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
