/* The commands. Each has a file of its own, and a row in main.c's table. */
#pragma once

#include "app/base/terminal.h"

/* As for main(), argv[0] is the command's own name. They return a WgExit. */
int wg_command_list (int argc, char **argv);
int wg_command_open (int argc, char **argv);
int wg_command_render (int argc, char **argv);
int wg_command_run (int argc, char **argv);
int wg_command_calibrate (int argc, char **argv);
int wg_command_why (int argc, char **argv);
int wg_command_inspect (int argc, char **argv);
int wg_command_sweep (int argc, char **argv);
int wg_command_chart (int argc, char **argv);
int wg_command_mark (int argc, char **argv);
int wg_command_serve (int argc, char **argv);
int wg_command_exec (int argc, char **argv);
int wg_command_build (int argc, char **argv);
/* During such a build we are started in place of its tools. */
int wg_command_wrap_tool (int argc, char **argv);
