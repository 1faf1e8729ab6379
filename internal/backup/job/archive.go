package job

import (
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/internal/backup/life"
	"example.com/platform/function-objectbucket/internal/xr"
)

// An Archive is a database's own bucket.
type Archive struct {
	Access
	Tools Tools
}

// A Source is the state that a new server starts from.
type Source struct {
	// Before is a time, or "" for the newest state.
	Before string
	State  life.Source
	// AppSecret is the operator's Secret for that server, if it is in the same namespace.
	AppSecret string

	// The rest is for another order's archive. CopyTo is the folder of the own bucket that gets its files.
	CopyTo string
	// In the same namespace, Access leads to it, and the Job runs as that account. Otherwise Secret has its variables.
	Access Access
	Secret string
}

// Reach returns a Job that only lists the bucket.
func (a Archive) Reach() batchv1.JobSpec {
	return a.spec(a.Account, a.Tools.container(mainName, a.Tools.JobImage, "/backup", "reach"))
}

// Find returns a Job that reads an archive up to a state, and reports that point.
func (a Archive) Find(s Source) batchv1.JobSpec {
	main, account := a.Tools.container(mainName, a.Tools.JobImage, "/backup", "find"), a.Account
	main.Env = []corev1.EnvVar{variable("COPY_TO", s.CopyTo), variable("SOURCE_STATE", string(s.State))}
	if s.AppSecret != "" {
		main.Env = append(main.Env, fromSecret("SOURCE_URL", s.AppSecret, "uri", true))
	}
	if s.Before != "" {
		main.Env = append(main.Env, variable("BEFORE", s.Before))
	}
	const prefix = "SOURCE_"
	if s.Secret != "" {
		main.EnvFrom = []corev1.EnvFromSource{
			{Prefix: prefix, SecretRef: &corev1.SecretEnvSource{LocalObjectReference: named(s.Secret)}},
		}
	} else if s.CopyTo != "" {
		main.EnvFrom, account = s.Access.variables(prefix), s.Access.Account
	}
	return a.spec(account, main)
}

// Test returns a Job that recovers a life with the database's image, and then removes the expired lives.
func (a Archive) Test(folder, image string, days int32) batchv1.JobSpec {
	main, scratch := a.Tools.besidePostgres(image, "test"), xr.ReadBytes(a.Tools.Scratch)
	main.Env = []corev1.EnvVar{
		variable("LIFE", folder), variable(envRetention, strconv.Itoa(int(days))),
		variable("SCRATCH_BYTES", strconv.FormatInt(scratch.Value(), 10)),
	}
	return a.spec(a.Account, main, a.Tools.installer())
}

func (a Archive) spec(account string, main corev1.Container, first ...corev1.Container) batchv1.JobSpec {
	main.EnvFrom = append(main.EnvFrom, a.variables("OWN_")...)
	if a.Tools.CABundle != "" {
		main.Env = append(main.Env, variable("CA_BUNDLE", a.Tools.CABundle))
	}
	return a.Tools.timed(retrying(usualRetries, a.Tools.pod(account, main, first...)))
}
