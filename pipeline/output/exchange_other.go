//go:build !linux && !darwin

package output

import "errors"

func exchangeAtomically(_, _ string) error { return errors.ErrUnsupported }
