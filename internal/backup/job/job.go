// Package job has the Jobs that run the backup program, and reads how they ended.
// An order's text reaches the program only as variables.
package job

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The types of the objects that run the program.
var (
	Type     = xr.Type{APIVersion: "batch/v1", Kind: "Job"}
	CronType = xr.Type{APIVersion: "batch/v1", Kind: "CronJob"}
	PodType  = xr.Type{APIVersion: "v1", Kind: "Pod"}
)

// A Repository is where a schedule's backups are, and how to reach them.
type Repository struct {
	// Bucket is an ObjectBucket, and Path a folder in it.
	Bucket         string `json:"bucket"`
	Path           string `json:"path"`
	ServiceAccount string `json:"serviceAccount"`
	PasswordSecret string `json:"passwordSecret,omitempty"`

	Tools Tools `json:"tools"`
}

// Tools are the settings that a Job needs.
type Tools struct {
	JobImage       string           `json:"jobImage"`
	PostgresImages map[int32]string `json:"postgresImages"`
	ResticImage    string           `json:"resticImage"`
	PullSecrets    []string         `json:"pullSecrets,omitempty"`
	CABundle       string           `json:"caBundle,omitempty"`
	S3Endpoint     string           `json:"s3Endpoint,omitempty"`
	Memory         string           `json:"memory"`
	Scratch        string           `json:"scratch"`
	TimeoutMinutes int32            `json:"timeoutMinutes"`

	PodLabels      map[string]string `json:"podLabels,omitempty"`
	PodAnnotations map[string]string `json:"podAnnotations,omitempty"`
	// User is 0 if the cluster assigns one.
	User int64 `json:"user,omitempty"`
}

func (t Tools) versions() []int32 { return slices.Sorted(maps.Keys(t.PostgresImages)) }

// ClientFor returns the image for a server's version, or "". For an unknown version, which is 0, it is the newest.
func (t Tools) ClientFor(version int32) string {
	if all := t.versions(); version == 0 && len(all) > 0 {
		version = all[len(all)-1]
	}
	return t.PostgresImages[version]
}

// NearestClient is ClientFor with the next later version in place of a missing one. A client refuses a newer server.
func (t Tools) NearestClient(version int32) string {
	all := t.versions()
	if i, _ := slices.BinarySearch(all, version); version != 0 && i < len(all) {
		version = all[i]
	}
	return t.ClientFor(version)
}

// A Database is what a Job connects to.
type Database struct {
	// Secret has the variables, and Client is the image that suits the server.
	Secret, Client string
	// AdminSecret has the password of the superuser postgres. It is "" if the database has none for us.
	AdminSecret string
}

const (
	envRetention = "RETENTION_DAYS"
	envPath      = "REPOSITORY_PATH"
	envHost      = "PGHOST"
	envVerify    = "VERIFY"
)

// Check returns a Job that lists the backups, in a pod like a run's. It has no deadline, so it can wait for an image.
func Check(r Repository, of Database, asksVersion bool) batchv1.JobSpec {
	// A new bucket's rights can take minutes to arrive.
	const retries = 5
	return r.spec("check", of, retries, variable("TARGET", of.Secret),
		variable("ASK_VERSION", strconv.FormatBool(asksVersion)))
}

// Backup returns a Job that saves a dump, verifies it, and then removes the expired ones.
func Backup(r Repository, from Database, retentionDays int32, verify string) batchv1.JobSpec {
	var versions []string
	for _, version := range r.Tools.versions() {
		versions = append(versions, strconv.Itoa(int(version)))
	}
	scratch, memory := xr.ReadBytes(r.Tools.Scratch), xr.ReadBytes(r.Tools.Memory)
	// Without the superuser's Secret, the application's user can still dump most databases.
	return r.timed("save", from, append(from.admin(true),
		variable(envRetention, strconv.Itoa(int(retentionDays))), variable(envVerify, verify),
		variable("TARGET", from.Secret),
		variable("SCRATCH_BYTES", strconv.FormatInt(scratch.Value(), 10)),
		variable("MEMORY_BYTES", strconv.FormatInt(memory.Value(), 10)),
		variable("CLIENT_VERSIONS", strings.Join(versions, ",")),
	)...)
}

// A Choice picks the backup to restore. With neither field, it is the latest good one that has rows.
type Choice struct{ Snapshot, Time string }

// Restore returns a Job that fills the empty database of an order.
func Restore(r Repository, into Database, orderUID string, c Choice) batchv1.JobSpec {
	own := append(into.admin(false), variable("ORDER_UID", orderUID), variable("SNAPSHOT", c.Snapshot))
	if c.Time != "" {
		own = append(own, variable("RESTORE_TIME", c.Time))
	}
	return r.timed("restore", into, own...)
}

func (r Repository) timed(command string, d Database, own ...corev1.EnvVar) batchv1.JobSpec {
	return r.Tools.timed(r.spec(command, d, usualRetries, own...))
}

const usualRetries = 2

func (t Tools) timed(spec batchv1.JobSpec) batchv1.JobSpec {
	spec.ActiveDeadlineSeconds = new(int64(t.TimeoutMinutes) * 60)
	return spec
}

func (r Repository) spec(command string, d Database, retries int32, own ...corev1.EnvVar) batchv1.JobSpec {
	return retrying(retries, r.pod(command, d.Client, slices.Concat(own, r.variables(), d.connection())))
}

func retrying(retries int32, pod corev1.PodTemplateSpec) batchv1.JobSpec {
	return batchv1.JobSpec{
		BackoffLimit: &retries,
		PodFailurePolicy: &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{
			// A drained node uses up no try.
			{
				Action: batchv1.PodFailurePolicyActionIgnore,
				OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{{
					Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue,
				}},
			},
			{
				Action: batchv1.PodFailurePolicyActionFailJob,
				OnExitCodes: &batchv1.PodFailurePolicyOnExitCodesRequirement{
					Operator: batchv1.PodFailurePolicyOnExitCodesOpIn, Values: []int32{report.ExitFinal, report.ExitHasData},
				},
			},
		}},
		Template: pod,
	}
}

func (r Repository) variables() []corev1.EnvVar {
	all := []corev1.EnvVar{
		variable(envPath, r.Path), variable("HOME", scratchFolder), variable("SSL_CERT_FILE", scratchFolder+"/ca.crt"),
		// restic has buffers for each core of the node.
		variable("GOMAXPROCS", "2"),
	}
	if r.Tools.S3Endpoint != "" {
		all = append(all, variable("S3_ENDPOINT", r.Tools.S3Endpoint))
	}
	if r.PasswordSecret != "" {
		all = append(all, fromSecret("RESTIC_PASSWORD", r.PasswordSecret, "password", false))
	}
	return all
}

// connection takes only these keys. Any other could change what restic does.
func (d Database) connection() (all []corev1.EnvVar) {
	for _, key := range []string{envHost, "PGPORT", "PGDATABASE", "PGUSER", "PGPASSWORD", "PGSSLMODE", "DATABASE_CA"} {
		all = append(all, fromSecret(key, d.Secret, key, true))
	}
	return append(all, fromSecret("DATABASE_CA_CRT", d.Secret, "ca.crt", true))
}

func (d Database) admin(isOptional bool) []corev1.EnvVar {
	if d.AdminSecret == "" {
		return nil
	}
	return []corev1.EnvVar{
		variable("ADMIN_USER", "postgres"), fromSecret("ADMIN_PASSWORD", d.AdminSecret, "password", isOptional),
	}
}

// Kubernetes would expand $(NAME) in a value.
func variable(name, value string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, Value: strings.ReplaceAll(value, "$", "$$")}
}

func fromSecret(name, secret, key string, isOptional bool) corev1.EnvVar {
	selector := &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key, Optional: &isOptional,
	}
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: selector}}
}
