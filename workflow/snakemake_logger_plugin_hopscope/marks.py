"""What a job and the run that follows it both know. A job's log is its only way from a cluster's node."""

import errno
import os

# A job's notes and its error stand in its log, after these.
ERROR_MARK = "hopscope stopped: "
NOTE_MARK = "hopscope notes: "
OUT_OF_DISK = "The disk is full, or a quota is used up. Free some space, or set `results` to another disk."
MORE_MEMORY = "Run fewer jobs at once with --cores, or on a cluster ask for more with --set-resources."
DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
DISK_STATUS = os.EX_IOERR  # on a full disk, the exit status is all that a job can leave
