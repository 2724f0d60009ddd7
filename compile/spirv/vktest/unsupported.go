//go:build !linux || !(amd64 || arm64)

package vktest

import "errors"

type device struct{}

var errPlatform = errors.New("lavapipe is loaded only on Linux, on amd64 and arm64")

func sharedDevice() (*device, error) { return nil, errPlatform }

func (*device) run(Dispatch) ([][]byte, error) { return nil, errPlatform }
