"""The library as a guest in someone else's process: forks, signal handlers, pauses and the exit."""

import os
import unittest

import nqueens
from support import python

needs_device = unittest.skipUnless(nqueens.list_devices(), "there is no OpenCL device")


class GuestTest(unittest.TestCase):
    def expect(self, program, output):
        done = python("-W", "ignore", "-c", "if True:" + program)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, output, ""))

    def test_the_exit_is_clean_while_a_daemon_thread_is_in_a_callback(self):
        self.expect("""
            import sys, threading, time, types, nqueens
            slow = sys.modules["slow"] = types.ModuleType("slow")
            exec("import time\\nclass Slow:\\n def __del__(self, sleep=time.sleep): sleep(0.3)\\n"
                 "slow = Slow()", slow.__dict__)
            del slow
            started = threading.Event()
            def show(progress, sleep=time.sleep):
                started.set()
                sleep(0.1)
            options = {"threads": 1, "progress": show}
            threading.Thread(target=nqueens.count, args=[22], kwargs=options, daemon=True).start()
            started.wait()""", "")

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "there is one CPU")
    def test_a_child_forked_after_a_count_has_as_many_threads_as_one_forked_before(self):
        self.expect("""
            import os, nqueens
            def threads_in_child():
                if os.fork() == 0:
                    def look(progress):
                        if progress.seconds > 0.3:
                            os._exit(len(os.listdir("/proc/self/task")))
                    nqueens.count(22, threads=2, progress=look)
                return os.wait()[1]
            before = threads_in_child()
            nqueens.count(15, threads=2)
            print(threads_in_child() == before)""", "True\n")

    def test_a_child_forked_during_a_count_counts_and_exits(self):
        self.expect("""
            import os, threading, nqueens
            started = threading.Event()
            options = {"threads": 1, "progress": lambda _: started.set()}
            threading.Thread(target=nqueens.count, args=[22], kwargs=options, daemon=True).start()
            started.wait()
            print(nqueens.count(13) if os.fork() == 0 else os.wait()[1])""", "73712\n0\n")

    def test_a_pause_is_not_counted_as_work(self):
        self.expect("""
            import os, subprocess, time, nqueens
            start = time.monotonic()
            pause = f"sleep 0.3; kill -STOP {os.getpid()}; sleep 1.5; kill -CONT {os.getpid()}"
            pausers = []
            def look(progress):
                pausers or pausers.append(subprocess.Popen(pause, shell=True))
                if time.monotonic() - start - progress.seconds > 1.4 or progress.seconds > 30:
                    print(progress.seconds < 30, flush=True)
                    os._exit(0)
            nqueens.count(24, threads=1, progress=look)""", "True\n")

    @needs_device
    def test_a_child_forked_after_the_drivers_started_is_told_to_spawn(self):
        self.expect("""
            import os, nqueens
            devices = nqueens.list_devices()
            nqueens.count(4, devices=[0])
            if os.fork() == 0:
                try:
                    nqueens.count(4, devices=[0])
                except RuntimeError as error:
                    print("spawn" in str(error), nqueens.list_devices() == devices)
            else:
                print(os.wait()[1])""", "True True\n0\n")

    @needs_device
    def test_the_drivers_leave_the_signal_handlers_alone(self):
        self.expect("""
            import ctypes, signal, nqueens
            def handlers():
                found = []
                for number in sorted(signal.valid_signals()):
                    action = (ctypes.c_void_p * 32)()
                    ctypes.CDLL(None).sigaction(number, None, action)
                    found.append(action[0])
                return found
            before = handlers()
            nqueens.list_devices()
            print(handlers() == before)
            nqueens.count(4, devices=[0])
            print(handlers() == before)""", "True\nTrue\n")
