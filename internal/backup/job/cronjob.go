package job

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/internal/xr"
)

// AnnotationRepository is on a schedule's CronJob. A restore reads it, and so needs no settings of its own.
const AnnotationRepository = xr.Domain + "repository"

// LabelNeedsAdmin is on a CronJob whose runs connect as the superuser. It has the name of the PostgresDatabase.
const LabelNeedsAdmin = xr.Domain + "backs-up"

func (r Repository) String() string {
	text, _ := json.Marshal(r) // Strings and numbers always encode.
	return string(text)
}

// RepositoryOf reads that annotation. The CronJob may be nil.
func RepositoryOf(cronJob *xr.Object) (r Repository, isKnown bool) {
	return r, cronJob != nil && json.Unmarshal([]byte(cronJob.Metadata.Annotations[AnnotationRepository]), &r) == nil
}

func mainOf(spec *batchv1.JobSpec) *corev1.Container {
	containers := spec.Template.Spec.Containers
	if i := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == mainName }); i >= 0 {
		return &containers[i]
	}
	return &corev1.Container{}
}

func mainVariable(spec *batchv1.JobSpec, name string) *corev1.EnvVar {
	all := mainOf(spec).Env
	if i := slices.IndexFunc(all, func(v corev1.EnvVar) bool { return v.Name == name }); i >= 0 {
		return &all[i]
	}
	return &corev1.EnvVar{}
}

// SubjectOf words the database's Secret and the repository that a Job is about.
func SubjectOf(spec *batchv1.JobSpec) string {
	var secret, bucket string
	if from := mainVariable(spec, envHost).ValueFrom; from != nil && from.SecretKeyRef != nil {
		secret = from.SecretKeyRef.Name
	}
	if from := mainOf(spec).EnvFrom; len(from) > 0 && from[0].ConfigMapRef != nil {
		bucket = strings.TrimSuffix(from[0].ConfigMapRef.Name, bucketSuffix)
	}
	return secret + " in " + bucket + "/" + mainVariable(spec, envPath).Value
}

// ImagesOf returns a Job's images and pull secrets.
func ImagesOf(spec *batchv1.JobSpec) (names []string) {
	pod := &spec.Template.Spec
	for _, secret := range pod.ImagePullSecrets {
		names = append(names, secret.Name)
	}
	for _, c := range pod.InitContainers {
		names = append(names, c.Image)
	}
	return append(names, mainOf(spec).Image)
}

// ClientOf returns the image with PostgreSQL's programs.
func ClientOf(spec *batchv1.JobSpec) string { return mainOf(spec).Image }

// VerifyOf returns how a backup's Job verifies.
func VerifyOf(spec *batchv1.JobSpec) string { return mainVariable(spec, envVerify).Value }

// RetentionOf returns the days for which a backup's Job keeps backups.
func RetentionOf(spec *batchv1.JobSpec) int {
	days, _ := strconv.Atoi(mainVariable(spec, envRetention).Value)
	return days
}

// ExtendRetention changes a backup's Job so that it keeps backups for at least some days.
func ExtendRetention(spec *batchv1.JobSpec, days int32) {
	mainVariable(spec, envRetention).Value = strconv.Itoa(max(RetentionOf(spec), int(days)))
}
