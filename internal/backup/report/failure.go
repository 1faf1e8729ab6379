package report

import (
	"errors"
	"fmt"
)

// A Failure is an error with a cause that an order can show. The rest of the error is only for the log.
type Failure struct { //nolint:errname // An order reports a failure.
	Cause    string
	ExitCode int
	err      error
}

func (f *Failure) Error() string {
	if f.err == nil {
		return f.Cause
	}
	return f.Cause + ": " + f.err.Error()
}

func (f *Failure) Unwrap() error { return f.err }

// Finalf explains an error that another pod would have too. The error may be nil. One that has a cause keeps it.
func Finalf(err error, format string, args ...any) error {
	return explain(err, ExitFinal, fmt.Sprintf(format, args...))
}

// Passingf is Finalf for an error that another pod may not have.
func Passingf(err error, format string, args ...any) error {
	return explain(err, ExitPassing, fmt.Sprintf(format, args...))
}

func explain(err error, code int, cause string) error {
	if _, hasCause := errors.AsType[*Failure](err); hasCause {
		return err
	}
	return &Failure{Cause: cause, ExitCode: code, err: err}
}

// FailureOf returns the cause of any error.
func FailureOf(err error) *Failure {
	failure, _ := errors.AsType[*Failure](Passingf(err, "it has met an unexpected error"))
	return failure
}

// ErrHasData ends a restore that must not touch the database.
var ErrHasData error = &Failure{Cause: "the database has data", ExitCode: ExitHasData}

// OutOfMemory is the cause if the kernel has killed a process.
const OutOfMemory = "it has run out of memory. The platform team must raise the setting memory, to about eight times the largest row"
