cmake_minimum_required(VERSION 3.25)
project(endings LANGUAGES C)
add_executable(endings endings.c)
