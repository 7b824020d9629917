package main

import (
	"fmt"
	"net"
	"strings"

	"golang.org/x/sys/unix"
)

// The lines of systemd's notification protocol that hubd sends.
const (
	noticeReady    = "READY=1"
	noticeAlive    = "WATCHDOG=1"
	noticeStopping = "STOPPING=1"
)

// notice is one such line, with its sender as the kernel names it. The socket is
// abstract, and so open to whatever else is on the host's network.
type notice struct {
	pid  int
	line string
}

// listenForNotices returns a value for NOTIFY_SOCKET, and what arrives there.
func listenForNotices() (string, <-chan notice, error) {
	conn, err := net.ListenUnixgram("unixgram", &net.UnixAddr{}) // The kernel picks a name.
	if err == nil {
		err = passCredentials(conn)
	}
	if err != nil {
		return "", nil, fmt.Errorf("cannot open the watchdog's socket: %w", err)
	}
	notices := make(chan notice)
	go func() {
		// There is room for the credentials alone, so no descriptor can be passed.
		text, control := make([]byte, 4096), make([]byte, unix.CmsgSpace(unix.SizeofUcred))
		for {
			n, controlSize, _, _, err := conn.ReadMsgUnix(text, control)
			if err != nil {
				continue
			}
			pid := sender(control[:controlSize])
			for line := range strings.SplitSeq(string(text[:n]), "\n") {
				notices <- notice{pid, line}
			}
		}
	}()
	return conn.LocalAddr().String(), notices, nil
}

func passCredentials(conn *net.UnixConn) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	if failed := raw.Control(func(fd uintptr) { err = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_PASSCRED, 1) }); failed != nil {
		return failed
	}
	return err
}

// sender returns 0 for a process outside the container.
func sender(control []byte) int {
	messages, _ := unix.ParseSocketControlMessage(control)
	for _, message := range messages {
		if credentials, err := unix.ParseUnixCredentials(&message); err == nil {
			return int(credentials.Pid)
		}
	}
	return 0
}
