package backup

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"example.com/platform/function-objectbucket/internal/backup/report"
)

// The main container has PostgreSQL's image. Two init containers bring it what that lacks.

const certificatesFile = "ca.crt"

type installCommand struct{}

func (installCommand) Run(p *Pod) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// The Job mounts this file as /etc/passwd, because initdb refuses a user that has no name.
	user := fmt.Sprintf("backup:x:%d:%d::%s:/bin/sh\n", os.Getuid(), os.Getgid(), p.Scratch)
	return errors.Join(copyProgram(self, filepath.Join(p.Scratch, "backup")),
		os.WriteFile(filepath.Join(p.Scratch, "passwd"), []byte(user), 0o600))
}

type installResticCommand struct {
	Certificates string `default:"/etc/ssl/certs/ca-certificates.crt" help:"The image's certificates."`
}

func (c *installResticCommand) Run(p *Pod) error {
	restic, lookErr := exec.LookPath("restic")
	certificates, readErr := os.ReadFile(c.Certificates)
	if err := errors.Join(lookErr, readErr); err != nil {
		return report.Finalf(err, "the image in the setting resticImage lacks restic or %s", c.Certificates)
	}
	certificates = fmt.Append(certificates, "\n", p.CABundle)
	//nolint:gosec // The path is our own.
	err := os.WriteFile(filepath.Join(p.Scratch, certificatesFile), certificates, 0o600)
	return errors.Join(err, copyProgram(restic, filepath.Join(p.Scratch, "restic")))
}

//nolint:gosec // The paths are our own, and a program must be executable.
func copyProgram(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	copied, err := os.OpenFile(to, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o700)
	if err == nil {
		_, err = io.Copy(copied, source)
		err = errors.Join(err, copied.Close())
	}
	return errors.Join(err, source.Close())
}
